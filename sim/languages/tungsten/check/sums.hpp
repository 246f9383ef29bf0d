// Sums, which span the loops round them.
//
// `∑` names no range of its own. It stands inside loops, and sums over the innermost of them whose
// indices its result does not depend on. So a statement with a sum is written in one place, but
// runs in three: before, within and after the summed loops.
//
//     ∀i ∀j  y[i] = 2 * (∑ m[i][j]);    becomes    ∀i { t = 0;  ∀j t += m[i][j];  y[i] = 2 * t; }
//
// Which loops are summed is known only when the whole body has been checked. Until then the
// statement is kept as Postponed, and only its additions stay in the body. The common case,
// `y[i] = ∑ …` alone in its loops, needs no `t` if the terms cannot read `y`.
#pragma once

#include <vector>

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

/// Loops directly inside one another, outermost first, before they are given a body.
struct Nest {
  Statements loops;
  std::vector<bool> braced;  ///< Whether braces part each loop from the next.
  /// The named ranges that the loops run over, each with the index that it had outside them.
  std::vector<std::pair<NamedRange*, Variable*>> shadowed;
};

/// The condition of an `if`, and the arm that is meant.
struct Guard {
  ExprPtr condition;
  bool holds = true;
};

/// A statement with sums in it, which runs after the loops that they span.
struct Postponed {
  StmtPtr statement;
  Statements totals;     ///< Their declarations, to go before the loops.
  Statements additions;  ///< These stay where the statement stood.
  std::vector<Guard> guards;
};

/// The body of a loop with sums in it, while it is being checked.
struct Summing {
  std::vector<Postponed> postponed;
  std::vector<Guard> guards;  ///< Round the statement at hand.
};

class SumChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  StmtPtr check_nest_body(const ast::Stmt& body, const Nest& nest);
  /// If the statement uses sums, adds only the additions of their terms to `out`.
  bool postpone_if_summing(const ast::Stmt& statement, Statements& out);
  /// A sum within an expression. With no target to give it a type, integers add up in 32 bits.
  ExprPtr sum_value(const ast::Expr& sum);

 private:
  StmtPtr check_sum(const ast::Expr& assignment, const Nest& nest);
  StmtPtr check_scattered_sum(const ExprPtr& target, const ExprPtr& term,
                              const ast::Expr& assignment, const Nest& nest);
  StmtPtr check_summing_body(const ast::Stmt& body, const Nest& nest);
  ExprPtr add_up(const ExprPtr& term, Type type, const Span& span, Postponed& use);
};

}  // namespace weft::tungsten
