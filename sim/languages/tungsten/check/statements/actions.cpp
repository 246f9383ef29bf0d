#include "languages/tungsten/check/statements/actions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

namespace {

/// The words for a switch's commands, in the order of their codes.
constexpr std::array<std::string_view, 4> command_words{"none", "advance", "reset", "teardown"};
constexpr std::size_t commands_in_a_wavelet = 8;

/// The control wavelet that holds these commands and then none, and that no core receives.
std::int64_t pack_commands(const ast::Expr& control) {
  constexpr std::int64_t keep_from_core = 4;
  std::int64_t list = 0;
  for (std::size_t i = 0; i < commands_in_a_wavelet; ++i) list |= keep_from_core << 3 * i;
  for (std::size_t i = 0; i < control.operands.size(); ++i) {
    const ast::Expr& word = *control.operands[i];
    const auto* found = std::ranges::find(command_words, word.text);
    if (word.kind != AstExpr::name || found == command_words.end() || i == commands_in_a_wavelet) {
      fail(Code{"bad-call"}, word.span,
           "`control` takes a wavelet, or up to {} of `advance`, `reset`, `teardown` and `none`",
           commands_in_a_wavelet);
    }
    list |= (found - command_words.begin()) << 3 * i;
  }
  // The first eight bits lie in bits 6 to 13 of the high word, and the rest in the low word.
  return (list & 0xff) << (16 + 6) | list >> 8;
}

}  // namespace

void ActionChecker::check_action(const ast::Expr& action, Statements& out) {
  const Span& span = action.span;
  if (action.kind == AstExpr::assign) {
    check_assignment(action, out);
  } else if (action.kind == AstExpr::post_step) {
    out.push_back(builder_.update(places_.scalar_target(*action.operands[0]), action.text,
                                  bare_number(1, span), span));
  } else if (action.kind == AstExpr::member) {
    out.push_back(
        make({.kind = Stmt::Kind::flip, .span = span, .target = socket_of(*action.operands[0])}));
  } else if (is_builtin_call(action, "print") || is_builtin_call(action, "assert")) {
    out.push_back(messages_.check_message(action));
  } else {
    Meaning result =
        action.kind == AstExpr::call ? calls_.call(action) : expressions_.value_of(action);
    if (auto* returned = std::get_if<Object>(&result)) return builder_.pin(*returned, out);
    out.push_back(make(
        {.kind = Stmt::Kind::evaluate, .span = span, .value = settle(std::get<ExprPtr>(result))}));
  }
}

bool ActionChecker::is_builtin_call(const ast::Expr& expression, std::string_view name) {
  return expression.kind == AstExpr::call && expression.text == name &&
         scopes_.find(Space::function, expression.text) == nullptr;
}

void ActionChecker::check_assignment(const ast::Expr& assignment, Statements& out) {
  const ast::Expr& left = *assignment.operands[0];
  const ast::Expr& right = *assignment.operands[1];
  const bool plain = assignment.text.empty();
  const ast::Expr& untyped = left.kind == AstExpr::cast ? *left.operands[0] : left;
  if (plain && untyped.kind == AstExpr::channel && is_builtin_call(right, "control")) {
    out.push_back(send_control(*untyped.operands[0], assignment));
    return;
  }
  if (plain && descriptors_.sets_length(assignment, out)) return;
  Meaning meaning = places_.resolve_target(left);
  if (const auto* channel = std::get_if<Channel>(&meaning);
      channel != nullptr && channel->is_stream())
    meaning = builder_.holder_of(*channel);
  const auto* object = std::get_if<Object>(&meaning);
  if (plain && object != nullptr && !object->type.is_scalar())
    return initializers_.assign_aggregate(*object, right, out);
  const ExprPtr target = builder_.target_of(meaning, left.span);
  out.push_back(
      builder_.update(target, assignment.text, expressions_.value_of(right), assignment.span));
}

ExprPtr ActionChecker::socket_of(const ast::Expr& expression) {
  const Channel channel = places_.channel_of(expression);
  if (channel.operand.kind == Operand::Kind::socket)
    return read({channel.operand, Type::raw}, expression.span);
  fail(Code{"type-mismatch"}, expression.span,
       "a socket is needed here; nothing else has a router");
}

StmtPtr ActionChecker::send_control(const ast::Expr& socket, const ast::Expr& assignment) {
  const ast::Expr& control = *assignment.operands[1];
  if (control.operands.empty())
    fail(Code{"bad-call"}, control.span,
         "`control` takes a wavelet, `advance`, `reset` or `teardown`");
  const ast::Expr& first = *control.operands[0];
  const bool lists_commands =
      control.operands.size() > 1 ||
      (first.kind == AstExpr::name && scopes_.find(Space::value, first.text) == nullptr &&
       std::ranges::count(command_words, first.text) > 0);
  const ExprPtr value = lists_commands ? bare_number(pack_commands(control), control.span)
                                       : expressions_.value_of(first);
  return make({.kind = Stmt::Kind::send_control,
               .span = assignment.span,
               .target = socket_of(socket),
               .value = convert(value, Type::raw)});
}

}  // namespace weft::tungsten
