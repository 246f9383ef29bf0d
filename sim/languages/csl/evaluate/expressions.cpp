// The start of the walk, which hands each node to the file that knows its kind.
#include <algorithm>

#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/operators.hpp"

namespace weft::csl {
namespace {

Value evaluate_unary(Unit& unit, const Node& node, const Type* hint) {
  if (node.sign == Sign::address_of) return address_of(unit, refer(unit, node[0]));
  return apply(unit, node.sign, evaluate(unit, node[0], hint));
}

Value evaluate_binary(Unit& unit, const Node& node, const Type* hint) {
  if (node.sign == Sign::logical_and || node.sign == Sign::logical_or)
    return evaluate_connective(unit, node);
  if (is_comparison(node.sign)) hint = nullptr;
  const Value left = evaluate(unit, node[0], hint);
  const Value right = evaluate(unit, node[1], left.type->is_comptime_only ? hint : left.type);
  return apply(unit, node.sign, left, right, hint);
}

Value evaluate_call(Unit& unit, const Node& node) {
  const auto argument = [&](std::size_t index, const Type* type, bool is_comptime) {
    const Node& given = node[index + 1];
    const Scoped comptime(unit.is_comptime, unit.is_comptime || is_comptime);
    return evaluate_as(unit, given, type);
  };
  return call(unit, evaluate(unit, node[0]), node.parts.size() - 1, argument);
}

Value evaluate_enum_literal(Unit& unit, const Node& node, const Type* hint) {
  if (hint == nullptr || !hint->is(Type::Kind::enumeration))
    unit.fail(Code{"csl-type"}, "say which enum `.{}` belongs to", node.text);
  return member_of(unit, {{unit.types.type, hint}}, node.text).value;
}

}  // namespace

Visit::Visit(Unit& unit, const Node& node)
    : at_(unit.at, &node), depth_(unit.depth, unit.depth + 1) {
  if (unit.depth <= max_depth) return;
  unit.fail(Code{"csl-limit"}, "calls and expressions are nested more than {} deep here",
            max_depth);
}

Value evaluate(Unit& unit, const Node& node, const Type* hint) {
  using enum Node::Kind;
  const Visit visit(unit, node);
  switch (node.kind) {
    case absent: return unit.none();
    case integer: return unit.number(node.integer);
    case real: return {unit.types.comptime_float, node.real};
    case string: return unit.text(node.text);
    case name: return value_of_name(unit, node);
    case member:
    case index:
    case dereference: return value_of(unit, refer(unit, node));
    case enum_literal: return evaluate_enum_literal(unit, node, hint);
    case builtin: return evaluate_builtin(unit, node, hint);
    case call: return evaluate_call(unit, node);
    case unary: return evaluate_unary(unit, node, hint);
    case binary: return evaluate_binary(unit, node, hint);
    case array_type:
    case pointer_type:
    case function_type:
    case record_type:
    case enum_type: return evaluate_type_form(unit, node);
    case initializer: return evaluate_initializer(unit, node, hint);
    case tensor_access: return evaluate_tensor_access(unit, node);
    case comptime: return evaluate_known(unit, node[0], hint);
    default: return evaluate_control(unit, node, hint);
  }
}

Value evaluate_as(Unit& unit, const Node& node, const Type* type) {
  const Value value = evaluate(unit, node, type);
  const Scoped at(unit.at, &node);
  return coerce(unit, value, type);
}

Value evaluate_known(Unit& unit, const Node& node, const Type* hint) {
  const Scoped comptime(unit.is_comptime, true);
  Value value = evaluate(unit, node, hint);
  if (value.is_known()) return value;
  const Scoped at(unit.at, &node);
  unit.fail(Code{"csl-comptime"}, "this must be known at compile time");
}

const Type* evaluate_type(Unit& unit, const Node& node) {
  const Value value = evaluate_known(unit, node);
  if (const auto* type = value.get<const Type*>()) return *type;
  const Scoped at(unit.at, &node);
  unit.expected("a type", value);
}

Int evaluate_integer(Unit& unit, const Node& node, Int least, Int most) {
  const Value value = evaluate_known(unit, node);
  const Scoped at(unit.at, &node);
  if (!value.type->is_integer()) unit.expected("an integer", value);
  if (value.integer() < least || value.integer() > most)
    unit.fail(Code{"csl-range"}, "this must be from {} to {}, not {}", least, most,
              value.integer());
  return value.integer();
}

std::string evaluate_string(Unit& unit, const Node& node) {
  const Scoped comptime(unit.is_comptime, true);
  const Value string = evaluate_as(unit, node, unit.types.string);
  unit.step(std::ssize(string.text()) / bytes_in_a_step);
  return std::string(string.text());
}

}  // namespace weft::csl
