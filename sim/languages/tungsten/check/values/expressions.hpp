// The value of an expression: operators, casts and built-in functions.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class ExpressionChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  ExprPtr value_of(const ast::Expr& expression);
  /// For a const, a size, a bound or an address: see tree/unwrapped.hpp.
  ExprPtr unwrapped_value(const ast::Expr& expression);
  /// For an index. Only its `xp` constants do not wrap, so that a size can serve as one.
  ExprPtr index_value(const ast::Expr& expression);
  std::int64_t constant_integer(const ast::Expr& expression);
  ExprPtr call_builtin(const ast::Expr& expression);

 private:
  ExprPtr cast_operand(const ast::Expr& operand, Type type);
  ExprPtr cast_value(const ast::Expr& operand, Type type);
  bool takes_true_values(const ast::Expr& expression);
  ExprPtr operator_value(const ast::Expr& expression);
  ExprPtr combine(const ast::Expr& expression, const std::vector<ExprPtr>& operands);
  ExprPtr binary_value(const std::string& sign, ExprPtr left, ExprPtr right, const Span& span);
  ExprPtr wavelet_value(const ast::Expr& braces);
  ExprPtr assignment_value(const ast::Expr& expression);
};

std::vector<std::string> builtin_function_names();

}  // namespace weft::tungsten
