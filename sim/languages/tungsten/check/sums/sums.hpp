// Sums, which span the loops round them.
//
// `∑` names no range of its own. It stands inside loops, and sums over the innermost of them whose
// indices its result does not depend on. So a statement with a sum is written in one place, but
// runs in three: before, within and after the summed loops.
//
//     ∀i ∀j  y[i] = 2 * (∑ m[i][j]);    becomes    ∀i { t = 0;  ∀j t += m[i][j];  y[i] = 2 * t; }
//
// Which loops are summed is known only when the whole body has been checked. Until then the
// statement is kept as Postponed, and only its additions stay in the body. If the summed loops lie
// outside one that the target uses, as in `∀j ∀i y[i] = ∑ …`, `t` is an array.
//
// That is what every sum means. The common case, `y[i] = ∑ …` alone in its loops, builds up in `y`
// itself, but only where no program could tell, or where an array `t` would not fit in memory.
//
// In a kernel that chains sums, `t` is also left in the accumulator, and may start from there.
//
// sums.cpp reads the syntax, and summation.cpp builds the loops.
#pragma once

#include <span>
#include <string>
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

/// One `∑`.
struct Total {
  Variable* variable = nullptr;
  ExprPtr term;
  StmtPtr addition;  ///< This stays where the statement stood.
};

/// A statement with sums in it, which runs after the loops that they span.
struct Postponed {
  StmtPtr statement;
  std::vector<Total> totals;
  std::vector<Guard> guards;
  ast::Chain chain;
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
};

/// Puts the loops round the body. A loop that is known to be empty is dropped.
StmtPtr wrap_in(std::span<const StmtPtr> loops, StmtPtr body);
/// Adds the term to a total of its own on each pass, and gives that total.
ExprPtr add_up(TreeBuilder& builder, const ExprPtr& term, Type type, const Span& span,
               Postponed& use);
/// Puts the loops round the body, and each statement after those that it sums over.
StmtPtr loops_with_sums(TreeBuilder& builder, const Nest& nest, StmtPtr body,
                        std::span<const Postponed> uses);
/// `target sign= ∑ term`, alone in its loops.
StmtPtr lone_sum(TreeBuilder& builder, const Nest& nest, const ExprPtr& target,
                 const std::string& sign, ExprPtr term, ast::Chain chain, const Span& span);

}  // namespace weft::tungsten
