// Sums, which span the loops round them.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.hpp"
#include "compiler/check/values.hpp"

namespace weft::compiler {
namespace {

using Written = ast::Stmt::Kind;

bool holds_sum(const ast::ExprPtr& expression) {
  return expression->kind == ast::Expr::Kind::sum ||
         std::ranges::any_of(expression->operands, holds_sum);
}

/// Whether it is an assignment, a call or a `return` with a sum somewhere in it.
bool uses_sum(const ast::Stmt& statement) {
  return (statement.kind == Written::expression || statement.kind == Written::leave_function) &&
         statement.value && holds_sum(statement.value);
}

bool assigns_sum(const ast::Stmt& statement) {
  return statement.kind == Written::expression &&
         statement.value->kind == ast::Expr::Kind::assign &&
         statement.value->operands[1]->kind == ast::Expr::Kind::sum;
}

bool bounds_mention(const Stmt& loop, const Variable* index) {
  return mentions(*loop.value, index) || (loop.high && mentions(*loop.high, index));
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

StmtPtr Checker::check_nest_body(const ast::Stmt& body, const Nest& nest) {
  if (assigns_sum(body)) return check_sum(*body.value, nest);
  std::vector<const ast::Stmt*> statements;
  if (body.kind != Written::block)
    statements.push_back(&body);
  else
    for (const ast::StmtPtr& inner : body.body) statements.push_back(inner.get());
  if (std::ranges::any_of(statements, [](const ast::Stmt* inner) { return uses_sum(*inner); }))
    return check_summing_body(statements, body.span, nest);
  return wrap_in(nest.loops, check_loop_body(body));
}

/// A sum spans the innermost loops whose indices are not used where its result is. Gives the
/// outermost of them, or the count of loops if there is none.
std::size_t Checker::first_summed(const Nest& nest, const Stmt& use, const Stmt& terms) {
  const Statements& loops = nest.loops;
  std::size_t first = loops.size();
  for (; first > 0; --first) {
    const Variable* index = loops[first - 1]->variable;
    // A loop beyond braces that the sum makes no use of only repeats it.
    const bool repeats =
        first < loops.size() && nest.braced[first - 1] && !mentions(terms, index) &&
        std::ranges::none_of(loops,
                             [&](const StmtPtr& loop) { return bounds_mention(*loop, index); });
    if (repeats || mentions(use, index)) break;
  }
  return first;
}

/// `t = ∑ e`, alone in its loops. Where that is safe, it accumulates in the target itself.
StmtPtr Checker::check_sum(const ast::Expr& assignment, const Nest& nest) {
  const Span& span = assignment.span;
  const ast::Expr& left = *assignment.operands[0];
  const ExprPtr target = target_of(resolve_target(left), left.span);
  ExprPtr term = value_of(*assignment.operands[1]->operands[0]);
  const Type type = common_type(*target, *term);
  term = convert(term, type);

  const std::span<const StmtPtr> loops(nest.loops);
  const std::size_t first = first_summed(nest, {.target = target}, {.value = term});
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

/// A statement with sums in it leaves only their terms in the loops. The rest runs after them.
StmtPtr Checker::check_summing_body(std::span<const ast::Stmt* const> statements, const Span& span,
                                    const Nest& nest) {
  const Within within(*this, new_scope(scope_));
  const bool was_in_loop = std::exchange(exits_.in_loop, true);
  Statements pass;
  std::vector<Statements> before(nest.loops.size());
  std::vector<Statements> after(nest.loops.size());
  for (const ast::Stmt* statement : statements) {
    if (!uses_sum(*statement)) {
      check_statement(*statement, pass);
      continue;
    }
    Sums sums{.additions = &pass};
    Stmt use;
    exits_.sums = &sums;
    check_statement(*statement, use.body);
    exits_.sums = nullptr;

    const std::size_t first = first_summed(nest, use, {.body = pass});
    const bool uses_local = std::ranges::any_of(pass, [&](const StmtPtr& step) {
      return step->kind == Stmt::Kind::declare && mentions(use, step->variable);
    });
    if (first == nest.loops.size() || uses_local) {
      fail(Code{"misplaced-sum"}, statement->span,
           fmt::format("this runs once its sum is complete, so only the sum may use the loop's {}",
                       uses_local ? "variables" : "index"));
    }
    before[first].insert(before[first].end(), sums.totals.begin(), sums.totals.end());
    after[first].push_back(block_of(std::move(use.body), statement->span));
  }
  exits_.in_loop = was_in_loop;

  StmtPtr checked = block_of(std::move(pass), span);
  for (std::size_t i = nest.loops.size(); i-- > 0;) {
    Statements steps = std::move(before[i]);
    steps.push_back(wrap_in({&nest.loops[i], 1}, checked));
    steps.insert(steps.end(), after[i].begin(), after[i].end());
    checked = block_of(std::move(steps), span);
  }
  return checked;
}

/// Adds the term to a total of its own on each pass, and gives that total.
ExprPtr Checker::sum_value(const ast::Expr& sum) {
  const Span& span = sum.span;
  Sums* sums = std::exchange(exits_.sums, nullptr);
  if (sums == nullptr) {
    throw Error(error(Code{"misplaced-sum"}, span,
                      "a sum must stand in an assignment directly inside a loop over a range, as "
                      "in `∀i t = ∑ a[i];`")
                    .with_note("a sum reaches to the end of its brackets, and cannot hold another")
                    .with_note("anywhere else, clear a variable and add to it with `+=`"));
  }
  const ExprPtr term = settle(value_of(*sum.operands[0]));
  exits_.sums = sums;
  const Type type = words_of(term->type) == 1 ? Type::i32 : common_type(*term, *term);
  Variable& total = new_variable("", span, {type});
  sums->totals.push_back(make({.kind = Stmt::Kind::declare,
                               .span = span,
                               .value = integer_constant(type, 0, span),
                               .variable = &total}));
  sums->additions->push_back(update(load(total, span), "+", convert(term, type), span));
  return load(total, span);
}

}  // namespace weft::compiler
