// Loops over ranges, and the sums that span them.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/check/checker.hpp"
#include "compiler/check/values.hpp"

namespace weft::compiler {
namespace {

using Written = ast::Stmt::Kind;

const ast::Stmt* without_braces(const ast::Stmt* statement) {
  const auto acts = [](const ast::StmtPtr& inner) {
    return inner->kind != Written::block || !inner->body.empty();
  };
  while (statement->kind == Written::block && std::ranges::count_if(statement->body, acts) == 1) {
    statement = std::ranges::find_if(statement->body, acts)->get();
  }
  return statement;
}

bool is_sum(const ast::Stmt& statement) {
  return statement.kind == Written::expression &&
         statement.value->kind == ast::Expr::Kind::assign &&
         statement.value->operands[1]->kind == ast::Expr::Kind::sum;
}

ExprPtr as_bound(const ExprPtr& value) {
  const ExprPtr whole = as_whole_number(value);
  if (!whole->is_constant()) return convert(whole, Type::i32);
  if (fits(*whole->exact, Type::i32))
    return integer_constant(Type::i32, *whole->exact, whole->span);
  fail(Code{"bad-size"}, whole->span,
       fmt::format("the bound {} does not fit a range's index, an `i32`", *whole->exact));
}

bool is_infinity(const Expr& value) {
  return value.is_constant() && value.type == Type::f32 &&
         as_float(value.bits) == std::numeric_limits<float>::infinity();
}

bool bounds_mention(const Stmt& loop, const Variable* index) {
  return mentions(*loop.value, index) || (loop.high && mentions(*loop.high, index));
}

/// Puts the loops round the body. A loop that is known to be empty is dropped.
StmtPtr wrap_in(std::span<const StmtPtr> loops, StmtPtr body) {
  for (std::size_t i = loops.size(); i-- > 0;) {
    Stmt loop = *loops[i];
    const bool empty = loop.high && loop.high->is_constant() && loop.value->is_constant() &&
                       *loop.high->exact <= *loop.value->exact;
    loop.body = {body};
    body = empty ? block_of({}, loop.span) : make(std::move(loop));
  }
  return body;
}

/// Whether the term may see the target change while the sum is under way.
bool may_read(const Expr& term, const Expr& target) {
  const Variable* written = target.place.variable;
  return term.has_call || any_part(term, [&](const Expr& part) {
           const Variable* read = part.place.variable;
           return read != nullptr &&
                  (read == written || read->host == written || written->host == read ||
                   (read->host != nullptr && read->host == written->host));
         });
}

}  // namespace

StmtPtr Checker::check_loop(const ast::Stmt& statement) {
  const Within within(*this, scope_);
  const int depth = depth_;
  Nest nest;
  bool scalar = false;
  const ast::Stmt* body = &statement;
  while (body->kind == Written::loop) {
    scalar |= body->scalar;
    for (const ast::Range& range : body->ranges) {
      descend(range.span);
      ++depth_;
      open_range(range, nest);
      nest.loops.back()->span = range.span.through(body->span);
    }
    nest.braced.back() = body->body[0]->kind == Written::block;
    body = without_braces(body->body[0].get());
  }
  for (const StmtPtr& loop : nest.loops) loop->scalar = scalar || body->scalar;
  StmtPtr checked =
      is_sum(*body) ? check_sum(*body->value, nest) : wrap_in(nest.loops, check_loop_body(*body));
  for (std::size_t i = nest.shadowed.size(); i-- > 0;)
    nest.shadowed[i].first->index = nest.shadowed[i].second;
  depth_ = depth;
  return checked;
}

/// Adds a loop to the nest, and gives the range's name a value.
void Checker::open_range(const ast::Range& range, Nest& nest) {
  NamedRange* named = nullptr;
  if (!range.low) {
    Meaning* meaning = find(Space::value, range.name);
    if (meaning == nullptr) unknown(Space::value, range.name, range.span);
    named = std::get_if<NamedRange>(meaning);
    if (named == nullptr) {
      fail(Code{"type-mismatch"}, range.span,
           fmt::format("`{0}` is not a named range; give its bounds, as in `∀{0} in [0, N)`",
                       range.name));
    }
  }
  Variable& index = new_variable(range.name, range.span, {Type::i32});
  index.is_index = true;
  Stmt loop{.kind = Stmt::Kind::range, .variable = &index};
  {
    const Within within(*this, named != nullptr ? named->scope : scope_);
    const ast::Range& bounds = named != nullptr ? *named->range : range;
    loop.value = as_bound(value_of(*bounds.low));
    const ExprPtr high = value_of(*bounds.high);
    if (!is_infinity(*high)) loop.high = as_bound(high);
  }
  if (named != nullptr) {
    nest.shadowed.emplace_back(named, std::exchange(named->index, &index));
  } else {
    scope_ = new_scope(scope_);
    bind(Space::value, range.name, range.span, Object{{.variable = &index}, {Type::i32}, true});
  }
  nest.loops.push_back(make(std::move(loop)));
  nest.braced.push_back(false);
}

/// The sum spans the innermost loops whose indices the target does not use.
StmtPtr Checker::check_sum(const ast::Expr& assignment, const Nest& nest) {
  const Span& span = assignment.span;
  const ast::Expr& left = *assignment.operands[0];
  const ExprPtr target = target_of(resolve_target(left), left.span);
  ExprPtr term = value_of(*assignment.operands[1]->operands[0]);
  const Type type = common_type(*target, *term);
  term = convert(term, type);

  const std::span<const StmtPtr> loops(nest.loops);
  std::size_t first = loops.size();
  for (; first > 0; --first) {
    const Variable* index = loops[first - 1]->variable;
    // A loop beyond braces that the sum makes no use of only repeats it.
    const bool repeats =
        first < loops.size() && nest.braced[first - 1] && !mentions(*term, index) &&
        std::ranges::none_of(loops,
                             [&](const StmtPtr& loop) { return bounds_mention(*loop, index); });
    if (repeats || mentions(*target, index)) break;
  }
  if (first == loops.size()) return check_scattered_sum(target, term, assignment, nest);

  const std::string& sign = assignment.text;
  const bool in_place = target->kind == Expr::Kind::load && target->type == type &&
                        !target->has_effects() && !target->place.in_struct &&
                        (sign.empty() || sign == "+") && !may_read(*term, *target);
  Statements steps;
  ExprPtr total = target;
  if (!in_place) {
    Variable& running = new_variable("", span, {type});
    steps.push_back(make({.kind = Stmt::Kind::declare,
                          .span = span,
                          .value = integer_constant(type, 0, span),
                          .variable = &running}));
    total = load(running, span);
  } else if (sign.empty()) {
    steps.push_back(assign(target, bare_number(0, span), span));
    steps.back()->renames = true;
  }
  steps.push_back(wrap_in(loops.subspan(first), update(total, "+", term, span)));
  if (!in_place) steps.push_back(update(target, sign, total, span));
  return wrap_in(loops.first(first), block_of(std::move(steps), span));
}

/// `∀j ∀i y[i] = ∑ …` sums over outer loops: it clears every target, and then accumulates.
StmtPtr Checker::check_scattered_sum(const ExprPtr& target, const ExprPtr& term,
                                     const ast::Expr& assignment, const Nest& nest) {
  const Span& span = assignment.span;
  Statements kept;
  Statements summed;
  for (const StmtPtr& loop : nest.loops)
    (mentions(*target, loop->variable) ? kept : summed).push_back(loop);
  if (summed.empty())
    fail(Code{"misplaced-sum"}, span,
         "the target uses every index, so there is nothing to sum over");
  const bool tangled = std::ranges::any_of(kept, [&](const StmtPtr& loop) {
    return !loop->high || loop->value->has_effects() || loop->high->has_effects() ||
           std::ranges::any_of(summed, [&](const StmtPtr& outer) {
             return bounds_mention(*loop, outer->variable);
           });
  });
  if (tangled || target->has_effects() || may_read(*term, *target) ||
      (!assignment.text.empty() && assignment.text != "+")) {
    fail(Code{"misplaced-sum"}, span, "the loops that this sums over must be the innermost ones");
  }
  Statements steps;
  if (assignment.text.empty())
    steps.push_back(wrap_in(kept, assign(target, bare_number(0, span), span)));
  steps.push_back(wrap_in(nest.loops, update(target, "+", term, span)));
  return block_of(std::move(steps), span);
}

}  // namespace weft::compiler
