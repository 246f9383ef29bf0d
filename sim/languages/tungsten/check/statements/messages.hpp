// `print` and `assert`.
#pragma once

#include <string>

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class MessageChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  /// `print(…)` or `assert(condition, …)`. A space parts one argument from the next.
  StmtPtr check_message(const ast::Expr& call);

 private:
  /// A message as far as it has come.
  struct Draft {
    Stmt statement;
    std::string text;   ///< Since the last value.
    Statements before;  ///< What must run first.
  };

  void add_argument(const ast::Expr& argument, Draft& draft);
  void add_contents(const Object& object, const Span& span, Draft& draft);
};

}  // namespace weft::tungsten
