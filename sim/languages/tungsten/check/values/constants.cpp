#include "languages/tungsten/check/values/constants.hpp"

#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/tree/unwrapped.hpp"

namespace weft::tungsten {
namespace {

/// A phase is reported, and a local array or struct keeps its contents for the next call.
bool leaves_traces(const ExprPtr& value) {
  bool found = false;
  for_each_statement({.value = value}, [&](const Stmt& step) {
    found |= step.kind == Stmt::Kind::phase ||
             (step.kind == Stmt::Kind::declare && !step.variable->type.is_scalar());
  });
  return found;
}

}  // namespace

void ConstantChecker::define(Variable& variable, Statements definition) {
  if (definition.size() == 1 && variable.type.is_scalar() && !variable.address) {
    const Stmt& only = *definition[0];
    if (only.kind == Stmt::Kind::assign && only.value->is_constant())
      variable.known = only.value->bits;
  }
  definitions_[&variable] = std::move(definition);
}

void ConstantChecker::announce(const Object& object, const ast::Declarator& declarator) {
  announced_[object.place.variable] = {object, &declarator, scopes_.current()};
}

void ConstantChecker::try_to_know(Variable& variable, const ExprPtr& value) {
  // The host may overwrite a const array, and other sums read the accumulator.
  const Definitions own = [&](const Variable& read) {
    const bool is_shared = (read.file_level && !read.known && &read != &variable) ||
                           &read == builder_.tree().accumulator;
    return is_shared ? nullptr : definition_of(read);
  };
  const auto attempt = [&](const ExprPtr& code) -> std::optional<Bits> {
    try {
      return interpret(*code, variable.span, own, {});
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  // `value` does not wrap, so it only tells whether the definition is worth checking now.
  if (leaves_traces(value) || !attempt(settle(value))) return;
  definition_of(variable);
  variable.known = attempt(load(variable, variable.span));
  if (variable.known) variable.initial = {{0, variable.type.scalar, *variable.known}};
}

ExprPtr ConstantChecker::fold(const ExprPtr& value, const Span& span, const Indices& given) {
  if (value->is_constant()) return value;
  ExprPtr typed = value->untyped ? as_whole_number(value) : true_value(value);
  if (typed->is_constant()) return typed;
  const Definitions definitions = [this](const Variable& read) { return definition_of(read); };
  return constant_of_bits(typed->type, interpret(*typed, span, definitions, given), span);
}

const Statements* ConstantChecker::definition_of(const Variable& variable) {
  if (const auto entry = announced_.extract(&variable)) {
    const auto& [object, declarator, scope] = entry.mapped();
    const auto declaring = scopes_.resume(scope);
    const Override outside(around_, {});
    Statements definition;
    initializers_.initialize(object, *declarator, definition);
    define(*object.place.variable, std::move(definition));
  }
  const auto found = definitions_.find(&variable);
  return found != definitions_.end() ? &found->second : nullptr;
}

}  // namespace weft::tungsten
