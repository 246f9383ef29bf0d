// Statements that act: assignments, sends, calls and flips.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class ActionChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  void check_action(const ast::Expr& action, Statements& out);

 private:
  bool is_builtin_call(const ast::Expr& expression, std::string_view name);
  void check_assignment(const ast::Expr& assignment, Statements& out);
  ExprPtr socket_of(const ast::Expr& expression);
  StmtPtr send_control(const ast::Expr& socket, const ast::Expr& assignment);
};

}  // namespace weft::tungsten
