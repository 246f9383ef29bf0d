// Values that must be known at compile time, although they call functions.
//
// Operators and built-in functions fold as the tree is built. A call does not: it stays code, which
// takes its cycles when the kernel runs, and a const that rests on one is a variable that cannot be
// assigned. Only where a constant is required, as for a size, is such code also run here.
#pragma once

#include <map>

#include "languages/tungsten/check/context.hpp"
#include "languages/tungsten/tree/interpreter.hpp"

namespace weft::tungsten {

class ConstantChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  /// Says that nothing but these statements ever sets the variable.
  void define(const Variable& variable, Statements definition);
  /// The same for a const at file level, whose initialiser is checked if it comes to be needed.
  void announce(const Object& object, const ast::Declarator& declarator);
  /// The value as a constant, with the `given` indices of ranges. Throws Error, at `span`.
  ExprPtr fold(const ExprPtr& value, const Span& span, const Indices& given = {});

 private:
  struct Announced {
    Object object;
    const ast::Declarator* declarator = nullptr;
    Scope* scope = nullptr;
  };

  const Statements* definition_of(const Variable& variable);

  std::map<const Variable*, Statements> definitions_;
  std::map<const Variable*, Announced> announced_;
};

}  // namespace weft::tungsten
