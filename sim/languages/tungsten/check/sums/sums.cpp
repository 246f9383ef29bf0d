#include "languages/tungsten/check/sums/sums.hpp"

#include <algorithm>
#include <utility>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

namespace {

bool holds_sum(const ast::ExprPtr& expression) {
  return expression->kind == AstExpr::sum || std::ranges::any_of(expression->operands, holds_sum);
}

/// Whether it is an assignment, a call or a `return` with a sum somewhere in it.
bool uses_sum(const ast::Stmt& statement) {
  return (statement.kind == AstStmt::expression || statement.kind == AstStmt::leave_function) &&
         statement.value && holds_sum(statement.value);
}

/// Whether it or a statement within it uses a sum, short of any inner loop.
bool reaches_sum(const ast::Stmt& statement) {
  const bool transparent = statement.kind == AstStmt::block || statement.kind == AstStmt::branch ||
                           statement.kind == AstStmt::phase || statement.kind == AstStmt::dispatch;
  return uses_sum(statement) ||
         (transparent && std::ranges::any_of(statement.body, [](const ast::StmtPtr& inner) {
            return reaches_sum(*inner);
          }));
}

bool assigns_sum(const ast::Stmt& statement) {
  return statement.kind == AstStmt::expression && statement.value->kind == AstExpr::assign &&
         statement.value->operands[1]->kind == AstExpr::sum;
}

}  // namespace

StmtPtr SumChecker::check_nest_body(const ast::Stmt& body, const Nest& nest) {
  if (assigns_sum(body)) {
    const ast::Expr& assignment = *body.value;
    const ExprPtr target = places_.scalar_target(*assignment.operands[0]);
    const ExprPtr term = expressions_.value_of(*assignment.operands[1]->operands[0]);
    return lone_sum(builder_, nest, target, assignment.text, term, body.chain, assignment.span);
  }
  if (!reaches_sum(body)) return wrap_in(nest.loops, statements_.check_loop_body(body));
  Summing summing;
  const StmtPtr pass = statements_.check_loop_body(body, &summing);
  return loops_with_sums(builder_, nest, pass, summing.postponed);
}

bool SumChecker::postpone_if_summing(const ast::Stmt& statement, Statements& out) {
  if (around_.summing == nullptr || !uses_sum(statement)) return false;
  Summing* summing = std::exchange(around_.summing, nullptr);
  Postponed use{.guards = summing->guards, .chain = statement.chain};
  Statements steps;
  if (assigns_sum(statement)) {
    const ast::Expr& sum = *statement.value->operands[1];
    const ExprPtr target = places_.scalar_target(*statement.value->operands[0]);
    const ExprPtr term = expressions_.value_of(*sum.operands[0]);
    const ExprPtr total = add_up(builder_, term, common_type(*target, *term), sum.span, use);
    steps.push_back(builder_.update(target, statement.value->text, total, statement.value->span));
  } else {
    around_.postponed = &use;
    statements_.check_statement(statement, steps);
    around_.postponed = nullptr;
  }
  around_.summing = summing;
  use.statement = make({.span = statement.span, .body = std::move(steps)});
  for (const Total& total : use.totals) out.push_back(total.addition);
  summing->postponed.push_back(std::move(use));
  return true;
}

ExprPtr SumChecker::sum_value(const ast::Expr& sum) {
  Postponed* use = std::exchange(around_.postponed, nullptr);
  if (use == nullptr) {
    throw Error(error(Code{"misplaced-sum"}, sum.span,
                      "a sum must stand in an assignment inside a loop over a range, as "
                      "in `∀i t = ∑ a[i];`")
                    .with_note("a sum reaches to the end of its brackets, and cannot hold another")
                    .with_note("anywhere else, clear a variable and add to it with `+=`"));
  }
  const ExprPtr term = expressions_.value_of(*sum.operands[0]);
  around_.postponed = use;
  const Type type = common_type(*term, *term);
  return add_up(builder_, term, words_of(type) == 1 ? Type::i32 : type, sum.span, *use);
}

}  // namespace weft::tungsten
