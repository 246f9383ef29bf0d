#include "languages/tungsten/check/statements/messages.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

StmtPtr MessageChecker::check_message(const ast::Expr& call) {
  Draft draft{{.kind = Stmt::Kind::print, .span = call.span}};
  auto& [statement, text, before] = draft;
  std::span<const ast::ExprPtr> arguments(call.operands);
  if (call.text == "assert") {
    if (arguments.empty()) require_arguments(call, 1);
    statement.kind = Stmt::Kind::assertion;
    statement.value = as_condition(expressions_.value_of(*arguments[0]));
    if (arguments.size() == 1) text = arguments[0]->span.text();
    arguments = arguments.subspan(1);
  }
  for (const ast::ExprPtr& argument : arguments) {
    if (&argument != &arguments.front() && !text.ends_with(' ')) text += ' ';
    add_argument(*argument, draft);
  }
  if (!text.empty()) statement.parts.push_back({text, nullptr});
  before.push_back(make(std::move(statement)));
  return block_of(std::move(before), call.span);
}

void MessageChecker::add_argument(const ast::Expr& argument, Draft& draft) {
  if (argument.kind == AstExpr::string) {
    draft.text += argument.text;
    return;
  }
  std::vector<Stmt::Part>& parts = draft.statement.parts;
  Meaning meaning = places_.resolve(argument);
  auto* whole = std::get_if<Object>(&meaning);
  if (whole == nullptr || whole->type.is_scalar()) {
    const ExprPtr value = settle(builder_.scalar_of(meaning, argument.span));
    for (Stmt::Part& part : parts) part.in_place &= !value->has_call;
    return parts.push_back({std::exchange(draft.text, ""), value});
  }
  if (whole->first) refuse_whole_part(argument.span);
  const auto has_effects = [](const Index& index) { return index.value->has_effects(); };
  if (whole->call || std::ranges::any_of(whole->place.indices, has_effects)) {
    // Finding it must happen once, and after what stands to its left.
    if (ExprPtr& condition = draft.statement.value)
      condition = builder_.keep(condition, draft.before);
    for (Stmt::Part& part : parts) part.value = builder_.keep(part.value, draft.before);
    builder_.pin(*whole, draft.before);
  }
  add_contents(*whole, argument.span, draft);
}

/// `[1, 2, 3]` for an array, and `{x = 1, y = 2}` for a struct or union.
void MessageChecker::add_contents(const Object& object, const Span& span, Draft& draft) {
  const Nesting nesting = builder_.descend(span);
  std::string& text = draft.text;
  if (object.type.is_scalar()) {
    draft.statement.parts.push_back(
        {std::exchange(text, ""), builder_.scalar_of(object, span), true});
  } else if (!object.type.shape.empty()) {
    text += '[';
    for (std::int32_t i = 0; i < object.type.shape[0]; ++i) {
      if (i > 0) text += ", ";
      add_contents(element_of(object, integer_constant(Type::i32, i, span)), span, draft);
    }
    text += ']';
  } else {
    text += '{';
    for (std::string_view separator; const Field& field : object.type.record->fields) {
      text += std::exchange(separator, ", ");
      text += field.name + " = ";
      add_contents(field_of(object, field), span, draft);
    }
    text += '}';
  }
}

}  // namespace weft::tungsten
