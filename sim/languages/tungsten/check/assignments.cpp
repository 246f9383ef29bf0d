// Statements that act: assignments, sends, calls and flips.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {
namespace {

using Form = ast::Expr::Kind;

/// The words for a switch's commands, in the order of their codes.
constexpr std::array<std::string_view, 3> command_words{"none", "advance", "reset"};
constexpr std::size_t commands_in_a_wavelet = 8;

/// The control wavelet that holds these commands and then none, and that no core receives.
std::int64_t pack_commands(const ast::Expr& control) {
  constexpr std::int64_t keep_from_core = 4;
  std::int64_t list = 0;
  for (std::size_t i = 0; i < commands_in_a_wavelet; ++i) list |= keep_from_core << 3 * i;
  for (std::size_t i = 0; i < control.operands.size(); ++i) {
    const ast::Expr& word = *control.operands[i];
    const auto* found = std::ranges::find(command_words, word.text);
    if (word.kind != Form::name || found == command_words.end() || i == commands_in_a_wavelet) {
      fail(Code{"bad-call"}, word.span,
           fmt::format("`control` takes a wavelet, or up to {} of `advance`, `reset` and `none`",
                       commands_in_a_wavelet));
    }
    list |= (found - command_words.begin()) << 3 * i;
  }
  // The first eight bits lie in bits 6 to 13 of the high word, and the rest in the low word.
  return (list & 0xff) << (16 + 6) | list >> 8;
}

}  // namespace

bool Checker::is_builtin_call(const ast::Expr& expression, std::string_view name) {
  return expression.kind == Form::call && expression.text == name &&
         find(Space::function, expression.text) == nullptr;
}

void Checker::check_action(const ast::Expr& action, Statements& out) {
  const Span& span = action.span;
  if (action.kind == Form::assign) {
    check_assignment(action, out);
  } else if (action.kind == Form::post_step) {
    const ast::Expr& target = *action.operands[0];
    out.push_back(update(target_of(resolve_target(target), target.span), action.text,
                         bare_number(1, span), span));
  } else if (action.kind == Form::member) {
    out.push_back(
        make({.kind = Stmt::Kind::flip, .span = span, .target = socket_of(*action.operands[0])}));
  } else if (is_builtin_call(action, "print") || is_builtin_call(action, "assert")) {
    out.push_back(message(action));
  } else {
    Meaning result = action.kind == Form::call ? call(action) : value_of(action);
    if (auto* returned = std::get_if<Object>(&result)) return pin(*returned, out);
    out.push_back(make(
        {.kind = Stmt::Kind::evaluate, .span = span, .value = settle(std::get<ExprPtr>(result))}));
  }
}

void Checker::check_assignment(const ast::Expr& assignment, Statements& out) {
  const ast::Expr& left = *assignment.operands[0];
  const ast::Expr& right = *assignment.operands[1];
  const bool plain = assignment.text.empty();
  if (plain && left.kind == Form::channel && is_builtin_call(right, "control")) {
    out.push_back(send_control(assignment));
    return;
  }
  const Meaning meaning = resolve_target(left);
  const auto* object = std::get_if<Object>(&meaning);
  if (plain && object != nullptr && !object->type.is_scalar())
    return assign_aggregate(*object, right, out);
  const ExprPtr target = target_of(meaning, left.span);
  out.push_back(update(target, assignment.text, value_of(right), assignment.span));
}

Checker::Meaning Checker::resolve_target(const ast::Expr& target) {
  Meaning meaning = resolve(target);
  const auto* object = std::get_if<Object>(&meaning);
  if (object != nullptr && object->call)
    fail(Code{"not-assignable"}, target.span, "the result of a call cannot be assigned");
  if (object != nullptr && object->read_only) {
    fail(Code{"not-assignable"}, target.span,
         fmt::format("`{}` is {}, so it cannot be assigned", target.span.text(),
                     object->place.variable->is_index ? "the index of a range" : "const"));
  }
  return meaning;
}

/// A load, a channel or a base.
ExprPtr Checker::target_of(const Meaning& meaning, const Span& span) {
  ExprPtr target = value_of(meaning, span);
  const bool movable =
      target->kind == Expr::Kind::base && !target->place.variable->type.shape.empty();
  if (std::holds_alternative<Object>(meaning) || target->kind == Expr::Kind::channel || movable)
    return target;
  fail(Code{"not-assignable"}, span,
       fmt::format(
           fmt::runtime(target->is_constant() ? "`{}` is a constant, so it cannot be assigned"
                                              : "`{}` cannot be assigned"),
           span.text()));
}

StmtPtr Checker::assign(const ExprPtr& target, const ExprPtr& value, const Span& span) {
  if (!target->loose) warn_if_wrapped(*value, target->type);
  // An untyped socket carries the bits of whatever it is given.
  const ExprPtr typed = target->loose ? settle(value) : convert(value, target->type);
  const bool is_address = comes_from_base(*typed);
  if (target->kind == Expr::Kind::base) tree_.roams |= !is_address;
  if (target->kind == Expr::Kind::load) target->place.variable->holds_address |= is_address;
  return make({.kind = Stmt::Kind::assign,
               .span = span,
               .target = target->loose ? convert(target, typed->type) : target,
               .value = typed});
}

/// `target sign= value`, or a plain assignment if there is no sign.
StmtPtr Checker::update(ExprPtr target, const std::string& sign, const ExprPtr& value,
                        const Span& span) {
  if (sign.empty()) return assign(target, value, span);
  if (target->kind == Expr::Kind::channel) {
    fail(Code{"not-assignable"}, span,
         "a socket or FIFO holds no value to accumulate into; send with `<-`");
  }
  Statements steps;
  if (target->has_effects()) {
    Object object{target->place, {target->type}};
    pin(object, steps);
    target = value_of(object, target->span);
  }
  steps.push_back(assign(target, apply(sign, target, value, span), span));
  return block_of(std::move(steps), span);
}

ExprPtr Checker::socket_of(const ast::Expr& expression) {
  const Channel channel = channel_of(expression);
  if (channel.operand.kind == Operand::Kind::socket)
    return read({channel.operand, Type::raw}, expression.span);
  fail(Code{"type-mismatch"}, expression.span, "a socket is needed here; a FIFO has no router");
}

StmtPtr Checker::send_control(const ast::Expr& assignment) {
  const ast::Expr& control = *assignment.operands[1];
  if (control.operands.empty())
    fail(Code{"bad-call"}, control.span, "`control` takes a wavelet, `advance` or `reset`");
  const ast::Expr& first = *control.operands[0];
  const bool lists_commands =
      control.operands.size() > 1 ||
      (first.kind == Form::name && find(Space::value, first.text) == nullptr &&
       std::ranges::count(command_words, first.text) > 0);
  const ExprPtr value =
      lists_commands ? bare_number(pack_commands(control), control.span) : value_of(first);
  return make({.kind = Stmt::Kind::send_control,
               .span = assignment.span,
               .target = socket_of(*assignment.operands[0]->operands[0]),
               .value = convert(value, Type::raw)});
}

}  // namespace weft::tungsten
