#include "languages/tungsten/tree/values.hpp"

#include <algorithm>
#include <limits>

#include "languages/tungsten/parse/ast.hpp"

namespace weft::tungsten {
namespace {

using Exact = std::optional<std::int64_t>;

bool is_test(Op op) { return op >= Op::logical_and && op <= Op::less_equal; }
bool is_shift(Op op) { return op == Op::shift_left || op == Op::shift_right; }

/// The operation on unbounded integers; none if that has no answer in 64 bits.
Exact compute_exact(Op op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  const auto unless = [&](bool overflow) { return overflow ? Exact{} : result; };
  const bool divides = b != 0 && a != std::numeric_limits<std::int64_t>::min();
  const bool shifts = b >= 0 && b < 63;
  switch (op) {
    case Op::negate: return compute_exact(Op::subtract, 0, a);
    case Op::absolute: return a < 0 ? compute_exact(Op::subtract, 0, a) : a;
    case Op::complement: return ~a;
    case Op::add: return unless(__builtin_add_overflow(a, b, &result));
    case Op::subtract: return unless(__builtin_sub_overflow(a, b, &result));
    case Op::multiply: return unless(__builtin_mul_overflow(a, b, &result));
    case Op::divide: return divides ? a / b : Exact{};
    case Op::remainder: return divides ? a % b : Exact{};
    case Op::minimum: return std::min(a, b);
    case Op::maximum: return std::max(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left:
      return shifts ? compute_exact(Op::multiply, a, std::int64_t{1} << b) : Exact{};
    case Op::shift_right: return shifts ? a >> b : Exact{};
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    default: return std::nullopt;
  }
}

Exact exact_result(Op op, const std::vector<ExprPtr>& operands) {
  const Exact& first = operands.front()->exact;
  const Exact& last = operands.back()->exact;
  return first && last ? compute_exact(op, *first, *last) : std::nullopt;
}

/// Whether to follow the true values of the operands. Only a 16-bit size or count wraps by
/// accident; a hash or a mask means to, and then a quotient or the like must see what is held.
bool follows_exact(Op op, Type domain, const std::vector<ExprPtr>& operands) {
  if (op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::negate ||
      op == Op::shift_left)
    return true;
  if (op == Op::complement || is_test(op) || words_of(domain) == 2) return false;
  return is_signed(domain) ||
         std::ranges::all_of(operands, [](const ExprPtr& operand) { return operand->exact >= 0; });
}

ExprPtr constant(Type type, Bits bits, const Span& span, Exact exact = {}) {
  bits = wrap(type, bits);
  if (!exact) exact = as_integer(type, bits);
  return finish(
      {.type = type, .span = span, .bits = bits, .exact = is_integer(type) ? exact : Exact{}});
}

/// Whether the operand leaves the other one as it is, as 0 does in an integer sum.
bool is_neutral(Op op, const Expr& operand) {
  if (!operand.is_constant() || !is_integer(operand.type)) return false;
  return op == Op::multiply || op == Op::divide
             ? operand.bits == 1
             : operand.bits == 0 && (op == Op::add || op == Op::subtract || is_shift(op));
}

ExprPtr operation(Op op, Type domain, std::vector<ExprPtr> operands, const Span& span) {
  const Type type = is_test(op) ? Type::i16 : op == Op::to_float ? Type::f32 : domain;
  const Expr& first = *operands.front();
  const Expr& last = *operands.back();
  const bool divides = op == Op::divide || op == Op::remainder;
  const bool faults =
      last.is_constant() ? divides_by_zero(op, domain, last.bits) : divides && !is_float(domain);
  if (first.is_constant() && last.is_constant() && !faults) {
    const Exact exact = follows_exact(op, domain, operands) ? exact_result(op, operands) : Exact{};
    return constant(type, compute(op, domain, first.bits, last.bits), span, exact);
  }
  if (is_neutral(op, last)) return operands.front();
  if ((op == Op::add || op == Op::multiply) && is_neutral(op, first)) return operands.back();
  return finish({.kind = Expr::Kind::operation,
                 .type = type,
                 .span = span,
                 .op = op,
                 .domain = domain,
                 .operands = std::move(operands),
                 .may_fault = faults});
}

ExprPtr untyped_operation(Op op, std::vector<ExprPtr> operands, const Span& span) {
  return finish({.kind = Expr::Kind::operation,
                 .span = span,
                 .exact = exact_result(op, operands),
                 .op = op,
                 .operands = std::move(operands),
                 .untyped = true});
}

ExprPtr recast(const ExprPtr& value, Type type) {
  if (value->type == type) return value;
  if (value->is_constant())
    return constant(type, value->bits, value->span,
                    is_signed(value->type) ? value->exact : Exact{});
  return finish(
      {.kind = Expr::Kind::recast, .type = type, .span = value->span, .operands = {value}});
}

ExprPtr read_as(const ExprPtr& read, Type type) {
  Expr typed = *read;
  typed.type = typed.channel.type = type;
  typed.untyped = false;
  return finish(std::move(typed));
}

/// Whether every bare number in an untyped value fits the type.
bool numbers_fit(const Expr& value, Type type) {
  if (!value.untyped) return true;
  if (value.exact) return fits(*value.exact, type);
  return std::ranges::all_of(value.operands,
                             [&](const ExprPtr& operand) { return numbers_fit(*operand, type); });
}

/// `type`, or a wider one if the untyped value needs it.
Type integer_type_for(const Expr& value, Type type) {
  if (type == Type::u32 || numbers_fit(value, type)) return type;
  return numbers_fit(value, Type::i32) || !numbers_fit(value, Type::u32) ? Type::i32 : Type::u32;
}

bool needs_integers(const Expr& value) {
  return value.kind == Expr::Kind::operation && (is_bitwise(value.op) || value.op == Op::remainder);
}

/// Whether an untyped read decides an untyped value's type.
bool rests_on_read(const Expr& value) {
  if (!value.untyped || needs_integers(value)) return false;
  return value.kind == Expr::Kind::channel ||
         std::ranges::any_of(value.operands,
                             [](const ExprPtr& part) { return rests_on_read(*part); });
}

bool may_read_real(const ExprPtr& value) { return value->as_real || rests_on_read(*value); }

ExprPtr with_real_reading(const ExprPtr& value, ExprPtr as_real) {
  Expr both = *value;
  both.as_real = std::move(as_real);
  return finish(std::move(both));
}

/// Arithmetic in `type`. An untyped read beside an integer may yet turn out to be a float.
ExprPtr arithmetic(Op op, Type type, const std::vector<ExprPtr>& operands, const Span& span) {
  const auto worked_in = [&](Type domain) {
    std::vector<ExprPtr> converted = operands;
    for (ExprPtr& operand : converted) operand = convert(operand, domain);
    return operation(op, domain, std::move(converted), span);
  };
  const bool undecided = is_integer(type) && !is_test(op) && !is_bitwise(op) &&
                         op != Op::remainder && std::ranges::any_of(operands, may_read_real);
  return undecided ? with_real_reading(worked_in(type), worked_in(default_float)) : worked_in(type);
}

Type default_type(const Expr& value) {
  return rests_on_read(value) ? default_float : integer_type_for(value, Type::i32);
}

/// Gives an untyped value the wanted type, or the nearest that it can have.
ExprPtr settle_as(const ExprPtr& value, Type type) {
  if (!value->untyped) return value;
  if (value->kind == Expr::Kind::channel) return read_as(value, type);
  if (type == Type::raw) type = default_type(*value);
  if (is_float(type) && needs_integers(*value)) type = Type::i32;
  if (!is_float(type)) type = integer_type_for(*value, type);
  if (!is_float(type) && value->exact) return integer_constant(type, *value->exact, value->span);
  if (value->is_constant()) return float_constant(static_cast<float>(*value->exact), value->span);
  std::vector<ExprPtr> operands = value->operands;
  if (value->kind == Expr::Kind::select) {
    return select(operands[0], convert(operands[1], type), convert(operands[2], type), value->span);
  }
  for (ExprPtr& operand : operands) {
    if (operand->untyped) operand = convert(operand, type);
  }
  return operation(value->op, type, std::move(operands), value->span);
}

void require_integer(const Expr& operand) {
  if (operand.untyped || !is_float(operand.type)) return;
  fail(Code{"type-mismatch"}, operand.span,
       "bit operators need integers, but this is an `sp`; `bitcast(u32, …)` gives its bits");
}

/// The left operand gives a shift its sign; an integer count can only widen it.
ExprPtr shift(Op op, const ExprPtr& left, const ExprPtr& right, const Span& span) {
  const ExprPtr count = as_index(right);
  if (left->untyped) return untyped_operation(op, {left, count}, span);
  Type type = left->type == Type::raw ? Type::u32 : left->type;
  if (!right->untyped && !is_float(right->type) && words_of(count->type) > words_of(type))
    type = is_signed(type) ? Type::i32 : Type::u32;
  return operation(op, type, {convert(left, type), count}, span);
}

ExprPtr logical(Op op, const ExprPtr& left, const ExprPtr& right, const Span& span) {
  const std::vector<ExprPtr> sides{as_condition(left), as_condition(right)};
  const bool decisive = op == Op::logical_or;
  for (const std::size_t side : {0, 1}) {
    const Expr& other = *sides[1 - side];
    if (sides[side]->is_constant() && (sides[side]->bits != 0) == decisive &&
        !other.has_effects() && !other.may_fault) {
      return integer_constant(Type::i16, decisive ? 1 : 0, span);
    }
  }
  return operation(op, Type::i32, sides, span);
}

}  // namespace

ExprPtr finish(Expr expression) {
  const auto include = [&](const Expr& part) {
    expression.has_call |= part.has_call;
    expression.has_channel |= part.has_channel;
    expression.may_fault |= part.may_fault;
  };
  for (const ExprPtr& operand : expression.operands) include(*operand);
  for (const Index& index : expression.place.indices) include(*index.value);
  expression.has_call |= expression.kind == Expr::Kind::call;
  expression.has_channel |= expression.kind == Expr::Kind::channel;
  expression.may_fault |= !expression.place.indices.empty();
  return std::make_shared<Expr>(std::move(expression));
}

ExprPtr bare_number(std::int64_t value, const Span& span) {
  return finish({.span = span, .exact = value, .untyped = true});
}

ExprPtr integer_constant(Type type, std::int64_t value, const Span& span) {
  return constant(type, static_cast<Bits>(value), span, value);
}

ExprPtr float_constant(float value, const Span& span) {
  return constant(Type::f32, float_result(value), span);
}

ExprPtr constant_of_bits(Type type, Bits bits, const Span& span) {
  return constant(type, bits, span);
}

ExprPtr load(Place place, Type type, const Span& span) {
  return finish({.kind = Expr::Kind::load, .type = type, .span = span, .place = std::move(place)});
}

ExprPtr load(Variable& variable, const Span& span) {
  return load({.variable = &variable}, variable.type.scalar, span);
}

bool fits(std::int64_t value, Type type) {
  return as_integer(type, static_cast<Bits>(value)) == value;
}

Type common_type(const Expr& left, const Expr& right) {
  if (left.untyped && right.untyped) {
    return rests_on_read(left) || rests_on_read(right)
               ? default_float
               : integer_type_for(right, default_type(left));
  }
  if (left.untyped) return common_type(right, left);
  if (right.untyped && left.type != Type::raw)
    return is_float(left.type) ? left.type : integer_type_for(right, left.type);
  if (!right.untyped && is_float(left.type) != is_float(right.type))
    return is_float(left.type) ? left.type : right.type;
  if (left.type == Type::raw || right.type == Type::raw) return Type::u32;
  if (words_of(left.type) != words_of(right.type)) {
    return words_of(left.type) > words_of(right.type) ? left.type : right.type;
  }
  return is_signed(left.type) ? right.type : left.type;
}

ExprPtr convert(const ExprPtr& value, Type type) {
  if (is_float(type) && value->as_real) return value->as_real;
  const ExprPtr typed = settle_as(value, type);
  switch (type) {
    case Type::f32:
      if (!is_integer(typed->type)) break;
      return operation(Op::to_float, typed->type, {typed}, typed->span);
    case Type::i16:
    case Type::u16:
    case Type::i32:
    case Type::u32:
      if (!is_float(typed->type)) break;
      return operation(Op::to_integer, type, {typed}, typed->span);
    case Type::f16:  // Tungsten has none.
    case Type::raw: break;
  }
  return recast(typed, type);
}

ExprPtr cast(const ExprPtr& value, Type type) {
  const ExprPtr result = convert(value, type);
  if (result->as_real) return with_real_reading(result, nullptr);
  return result->is_constant() ? constant(type, result->bits, result->span) : result;
}

ExprPtr bitcast(const ExprPtr& value, Type type) {
  const ExprPtr typed = settle(value);
  if (typed->is_constant()) return constant(type, typed->bits, typed->span);
  return recast(with_real_reading(typed, nullptr), type);
}

ExprPtr settle(const ExprPtr& value) { return settle_as(value, Type::raw); }

ExprPtr as_whole_number(const ExprPtr& value) {
  ExprPtr typed = settle_as(value, Type::i32);
  if (typed->type == Type::raw) return recast(typed, Type::u32);
  if (!is_float(typed->type)) return typed;
  ExprPtr whole = convert(typed, Type::i32);
  if (whole->is_constant() && convert(whole, default_float)->bits == typed->bits) return whole;
  fail(Code{"type-mismatch"}, typed->span,
       "an integer is needed here, but this is an `sp`; a cast such as `(i32)` drops the fraction");
}

ExprPtr as_index(const ExprPtr& value) {
  const ExprPtr whole = as_whole_number(value);
  return whole->is_constant() ? cast(whole, whole->type) : whole;
}

ExprPtr as_condition(const ExprPtr& value) {
  if (value->untyped && value->exact)
    return integer_constant(Type::i32, *value->exact != 0, value->span);
  if (value->untyped || !is_float(value->type)) return as_whole_number(value);
  return binary(Op::not_equal, value, float_constant(0, value->span), value->span);
}

ExprPtr unary(Op op, const ExprPtr& operand, const Span& span) {
  if (is_bitwise(op)) require_integer(*operand);
  if (is_float_function(op))
    return operation(op, default_float, {convert(operand, default_float)}, span);
  if (operand->untyped) return untyped_operation(op, {operand}, span);
  return arithmetic(op, common_type(*operand, *operand), {operand}, span);
}

ExprPtr binary(Op op, const ExprPtr& left, const ExprPtr& right, const Span& span) {
  if (is_bitwise(op)) require_integer(*left);
  if (is_shift(op)) return shift(op, left, right, span);
  if (is_bitwise(op)) require_integer(*right);
  if (is_logical(op)) return logical(op, left, right, span);
  if (left->untyped && right->untyped && !is_test(op))
    return untyped_operation(op, {left, right}, span);
  if (left->untyped && right->untyped && left->exact && right->exact)
    return integer_constant(Type::i16, *compute_exact(op, *left->exact, *right->exact), span);
  return arithmetic(op, common_type(*left, *right), {left, right}, span);
}

ExprPtr apply(const std::string& sign, const ExprPtr& left, const ExprPtr& right,
              const Span& span) {
  const Op op = ast::binary_operator(sign)->op;
  if (sign != ">" && sign != ">=") return binary(op, left, right, span);
  Expr reversed = *binary(op, right, left, span);
  reversed.reversed = true;
  return finish(std::move(reversed));
}

ExprPtr passes_in(const ExprPtr& low, const ExprPtr& high, const ExprPtr& step, const Span& span) {
  if (!step) return binary(Op::subtract, high, low, span);
  const ExprPtr sign = binary(Op::minimum, binary(Op::maximum, step, bare_number(-1, span), span),
                              bare_number(1, span), span);
  const ExprPtr rounding = binary(Op::subtract, step, sign, span);
  const ExprPtr reach = binary(Op::add, binary(Op::subtract, high, low, span), rounding, span);
  // The distance between two constants may not fit an `i32`.
  if (!reach->is_constant()) return binary(Op::divide, reach, step, span);
  const std::int64_t passes = (high->held() - low->held() + rounding->held()) / step->held();
  return integer_constant(
      Type::i32, std::clamp<std::int64_t>(passes, 0, std::numeric_limits<std::int32_t>::max()),
      span);
}

ExprPtr select(const ExprPtr& condition, const ExprPtr& chosen, const ExprPtr& other,
               const Span& span) {
  const bool untyped = chosen->untyped && other->untyped;
  const Type type = !chosen->untyped && !other->untyped && chosen->type == other->type
                        ? chosen->type
                        : common_type(*chosen, *other);
  std::vector<ExprPtr> operands{as_condition(condition), untyped ? chosen : convert(chosen, type),
                                untyped ? other : convert(other, type)};
  ExprPtr result = operands[0]->is_constant() ? operands[operands[0]->bits != 0 ? 1 : 2]
                                              : finish({.kind = Expr::Kind::select,
                                                        .type = type,
                                                        .span = span,
                                                        .operands = std::move(operands),
                                                        .untyped = untyped});
  if (untyped || !is_integer(type) || !(may_read_real(chosen) || may_read_real(other)))
    return result;
  return with_real_reading(result, select(condition, convert(chosen, default_float),
                                          convert(other, default_float), span));
}

}  // namespace weft::tungsten
