// The value of an expression: operators, casts and built-in functions.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class ExpressionChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  ExprPtr value_of(const ast::Expr& expression);
  std::int64_t constant_integer(const ast::Expr& expression);
  ExprPtr call_builtin(const ast::Expr& expression);

 private:
  ExprPtr cast_operand(const ast::Expr& operand, Type type);
  ExprPtr cast_value(const ast::Expr& operand, Type type);
  ExprPtr unary_value(const ast::Expr& expression);
  ExprPtr binary_value(const ast::Expr& expression);
  ExprPtr wavelet_value(const ast::Expr& braces);
  ExprPtr assignment_value(const ast::Expr& expression);
};

}  // namespace weft::tungsten
