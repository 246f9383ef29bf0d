#include "languages/tungsten/check/constants.hpp"

#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/tree/unwrapped.hpp"

namespace weft::tungsten {

void ConstantChecker::define(const Variable& variable, Statements definition) {
  definitions_[&variable] = std::move(definition);
}

void ConstantChecker::announce(const Object& object, const ast::Declarator& declarator) {
  announced_[object.place.variable] = {object, &declarator, scopes_.current()};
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
    define(variable, std::move(definition));
  }
  const auto found = definitions_.find(&variable);
  return found != definitions_.end() ? &found->second : nullptr;
}

}  // namespace weft::tungsten
