// Values that must be known at compile time, although they call functions.
//
// Operators and built-in functions fold as the tree is built. A call does not: it stays code, which
// takes its cycles when the kernel runs. Such code is run here in two cases: where a constant is
// required, as for a size, and for a scalar const at file level.
//
// A const that rests on a call is a variable that cannot be assigned. If its value is *known*, each
// read of it is a constant, and rules out branches as any other does. It stays a variable so that
// the host can read it, and so that its value is the one that the run would give: 16-bit arithmetic
// wraps in it, whether or not the call could be run here. The same goes for the consts and the
// arguments that rest on it in turn.
#pragma once

#include <map>

#include "languages/tungsten/check/context.hpp"
#include "languages/tungsten/tree/interpreter.hpp"

namespace weft::tungsten {

class ConstantChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  /// Says that nothing but these statements ever sets the variable.
  void define(Variable& variable, Statements definition);
  /// The same for a const at file level, whose initialiser is checked if it comes to be needed.
  void announce(const Object& object, const ast::Declarator& declarator);
  /// Makes an announced scalar known, unless the run could tell. `value` is its initialiser.
  void try_to_know(Variable& variable, const ExprPtr& value);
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
