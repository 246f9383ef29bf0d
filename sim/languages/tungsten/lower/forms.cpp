#include "languages/tungsten/lower/forms.hpp"

#include <algorithm>
#include <utility>

#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {
namespace {

/// Larger constants and longer sums are left to real instructions, so that no form can overflow.
constexpr std::int64_t max_coefficient = std::int64_t{1} << 20;
constexpr std::size_t max_terms = 16;

bool is_product(const Expr& value) {
  return value.kind == Expr::Kind::operation && value.op == Op::multiply;
}

Affine whole(const ExprPtr& value) { return {.terms = {{.first = value}}}; }

bool is_modest(const Affine& form) {
  const auto modest = [](std::int64_t number) {
    return number >= -max_coefficient && number <= max_coefficient;
  };
  return modest(form.constant) && form.terms.size() <= max_terms &&
         std::ranges::all_of(form.terms, modest, &Product::coefficient);
}

Affine scaled(Affine form, std::int64_t factor) {
  form.constant *= factor;
  for (Product& term : form.terms) term.coefficient *= factor;
  return form;
}

Affine sum(Affine left, const Affine& right) {
  left.constant += right.constant;
  left.terms.insert(left.terms.end(), right.terms.begin(), right.terms.end());
  return left;
}

Affine times(Affine form, const ExprPtr& factor) {
  for (Product& term : form.terms) {
    term.second = term.second ? binary(Op::multiply, convert(term.second, Type::i32),
                                       convert(factor, Type::i32), factor->span)
                              : factor;
  }
  if (form.constant != 0) form.terms.push_back({std::exchange(form.constant, 0), factor});
  return form;
}

Affine split(const ExprPtr& value, const Changes& changes);

Affine split_product(const Expr& product, const Changes& changes) {
  const ExprPtr& left = product.operands[0];
  const ExprPtr& right = product.operands[1];
  const Affine a = split(left, changes);
  const Affine b = split(right, changes);
  if (a.terms.empty()) return scaled(b, a.constant);
  if (b.terms.empty()) return scaled(a, b.constant);
  const bool left_varies = changes.affect(*left);
  if (left_varies == changes.affect(*right)) return {.terms = {{1, left, right}}};
  return left_varies ? times(a, right) : times(b, left);
}

Affine split_operation(const ExprPtr& value, const Changes& changes) {
  const auto part = [&](std::size_t i) { return split(value->operands[i], changes); };
  switch (value->op) {
    case Op::add: return sum(part(0), part(1));
    case Op::subtract: return sum(part(0), scaled(part(1), -1));
    case Op::negate: return scaled(part(0), -1);
    case Op::multiply: return split_product(*value, changes);
    case Op::shift_left: {
      const Expr& count = *value->operands[1];
      return count.is_constant() && count.bits < 32 ? scaled(part(0), std::int64_t{1} << count.bits)
                                                    : whole(value);
    }
    default: return whole(value);
  }
}

/// The result is always modest.
Affine split(const ExprPtr& value, const Changes& changes) {
  const bool wide = words_of(value->type) == 2;
  Affine form = whole(value);
  if (value->is_constant()) {
    form = {static_cast<std::int32_t>(value->bits)};
  } else if (wide && value->kind == Expr::Kind::operation) {
    form = split_operation(value, changes);
  } else if (wide && value->kind == Expr::Kind::recast && is_integer(value->operands[0]->type)) {
    form = split(value->operands[0], changes);
  }
  return is_modest(form) ? form : whole(value);
}

}  // namespace

Changes::Changes(const Stmt& loop, const MemoryMap& memory) : memory_(&memory) {
  for_each_statement(loop, [&](const Stmt& statement) {
    if (statement.variable != nullptr) written_.insert(statement.variable);
    const ExprPtr& target = statement.target;
    if (target && target->place.variable != nullptr) {
      (target->kind == Expr::Kind::base ? moved_ : written_).insert(target->place.variable);
    }
  });
  for (const Variable* variable : written_) {
    if (!variable->in_memory) continue;
    writes_aggregate_ |= !variable->type.is_scalar();
    writes_moving_ |= memory.moves(*variable);
    const std::int32_t start = memory.address(*variable);
    reach_[start] = std::max(reach_[start], start + variable->type.words());
  }
  std::int32_t furthest = 0;
  for (auto& [start, end] : reach_) end = furthest = std::max(furthest, end);
}

/// Whether the loop writes the variable, or something that may lie over it.
bool Changes::touch(const Variable& variable) const {
  if (written_.contains(&variable)) return true;
  if (!variable.in_memory || reach_.empty()) return false;
  if (writes_moving_ && !variable.type.is_scalar()) return true;
  if (writes_aggregate_ && memory_->moves(variable)) return true;
  const std::int32_t start = memory_->address(variable);
  const auto beyond = reach_.lower_bound(start + variable.type.words());
  return beyond != reach_.begin() && std::prev(beyond)->second > start;
}

bool Changes::affect(const Expr& expression) const {
  return expression.has_effects() || any_part(expression, [&](const Expr& part) {
           const Variable* variable = part.place.variable;
           return moved_.contains(variable) || (part.kind == Expr::Kind::load && touch(*variable));
         });
}

Operation operation_of(const ExprPtr& value) {
  if (value->kind != Expr::Kind::operation) return {Op::move, value->type, {value}};
  const std::vector<ExprPtr>& operands = value->operands;
  const bool adds = value->op == Op::add;
  if (adds || value->op == Op::subtract) {
    // In `a*b + c*d` either product will do; the later one keeps the order of evaluation simple.
    if (is_product(*operands[1])) {
      const std::vector<ExprPtr>& factors = operands[1]->operands;
      return {adds ? Op::multiply_add : Op::subtract_product,
              value->domain,
              {factors[0], factors[1], operands[0]},
              2};
    }
    if (is_product(*operands[0])) {
      const std::vector<ExprPtr>& factors = operands[0]->operands;
      return {adds ? Op::multiply_add : Op::multiply_subtract,
              value->domain,
              {factors[0], factors[1], operands[1]}};
    }
  }
  return {value->op, value->domain, operands, value->reversed ? 1U : 0U};
}

std::optional<Type> view_as(Type held, Type wanted, bool is_fifo) {
  if (is_integer(held) && is_integer(wanted) && words_of(wanted) > words_of(held)) return held;
  // The low word of a value lies first, in memory and in a wavelet.
  if (words_of(wanted) == words_of(held) || (words_of(wanted) < words_of(held) && !is_fifo))
    return wanted;
  return std::nullopt;
}

bool same(const ExprPtr& a, const ExprPtr& b) {
  if (!a || !b) return a == b;
  const auto same_index = [](const Index& x, const Index& y) {
    return x.stride == y.stride && same(x.value, y.value);
  };
  return a->kind == b->kind && a->type == b->type && a->bits == b->bits && a->op == b->op &&
         !a->has_effects() && a->place.variable == b->place.variable &&
         a->place.offset == b->place.offset &&
         std::ranges::equal(a->place.indices, b->place.indices, same_index) &&
         std::ranges::equal(a->operands, b->operands, same);
}

Affine affine_form(const ExprPtr& index, const Changes& changes) {
  if (index->is_constant()) return {index->held()};
  if (index->has_effects()) return whole(index);
  // An `xp` plus a small constant is out of bounds whenever it wraps, so it need not wrap.
  constexpr std::int64_t small = 1024;
  const bool shifts =
      index->kind == Expr::Kind::operation && (index->op == Op::add || index->op == Op::subtract);
  if (shifts && index->type == Type::i16 && index->operands[1]->is_constant()) {
    const std::int64_t amount = as_integer(Type::i16, index->operands[1]->bits);
    if (std::abs(amount) <= small)
      return {index->op == Op::add ? amount : -amount, {{.first = index->operands[0]}}};
  }
  return split(index, changes);
}

}  // namespace weft::tungsten
