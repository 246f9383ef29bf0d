// Blocks, declarations, assignments and branches.
#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/exits.hpp"
#include "languages/csl/evaluate/loops.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

Value evaluate_block(Unit& unit, const Node& node, const Type* hint) {
  const std::size_t locals = unit.frame->locals.size();
  const std::size_t temporaries = unit.builder.temporaries();
  const Stack::Share* share = unit.stack.share;
  const std::int64_t stacked = share != nullptr ? share->taken : 0;
  OpenExit block(unit, Exit::Kind::block, node.text, hint);
  for (const Node& statement : node.parts) {
    if (!unit.is_reachable) break;
    const std::size_t before = unit.builder.temporaries();
    evaluate(unit, statement);
    if (statement.kind != Node::Kind::variable) release_temporaries(unit, before);
  }
  unit.frame->locals.resize(locals);
  release_temporaries(unit, temporaries);
  if (share != nullptr) release_stack(unit, stacked);
  return block.meet({unit.is_reachable ? unit.types.void_ : unit.types.never});
}

Value evaluate_declaration(Unit& unit, const Node& node) {
  const Scoped comptime(unit.is_comptime, unit.is_comptime || node.has(Node::is_comptime));
  const Type* type = node[0] ? evaluate_type(unit, node[0]) : nullptr;
  const Value value = !node[1]          ? Value{type}
                      : type != nullptr ? evaluate_as(unit, node[1], type)
                                        : evaluate(unit, node[1]);
  if (!unit.is_reachable) return unit.none();
  declare(unit, node, value, node.has(Node::is_const));
  Variable& variable = *unit.frame->locals.back();
  if (type != nullptr) variable.type = type;
  return unit.none();
}

Value evaluate_assignment(Unit& unit, const Node& node) {
  if (node[0].kind == Node::Kind::name && node[0].text == "_") {
    evaluate(unit, node[1]);
    return unit.none();
  }
  const Reference target = refer(unit, node[0]);
  if (!target.place || target.place->is_const) {
    const Scoped at(unit.at, &node[0]);
    unit.fail(Code{"csl-type"}, "`{}` is constant, and cannot be assigned", node[0].span.text());
  }
  const Place& place = *target.place;
  Value value = evaluate(unit, node[1], place.type);
  if (node.sign != Sign::none) value = apply(unit, node.sign, load(unit, place), value);
  if (unit.is_reachable) store(unit, place, coerce(unit, value, place.type), true);
  return unit.none();
}

Value evaluate_if(Unit& unit, const Node& node, const Type* hint) {
  const Label otherwise = unit.is_comptime ? Label{} : unit.builder.label();
  if (const std::optional<bool> known = branch(unit, node[0], false, otherwise))
    return evaluate(unit, node[*known ? 1 : 2], hint);
  OpenExit end(unit, Exit::Kind::block, {}, hint);
  const Scoped deeper(unit.branch_depth, unit.branch_depth + 1);
  const Value first = evaluate(unit, node[1], hint);
  if (node[2]) end.jump(first);
  unit.builder.bind(otherwise);
  unit.is_reachable = true;
  return end.meet(evaluate(unit, node[2], hint));
}

struct Case {
  Value value;
  const Node* arm = nullptr;
};

std::vector<Case> cases_of(Unit& unit, const Node& node, const Type* type, const Node*& otherwise) {
  std::vector<Case> cases;
  for (const Node& arm : std::span(node.parts).subspan(1)) {
    if (arm.parts.size() == 1) otherwise = &arm;
    for (const Node& given : std::span(arm.parts).subspan(1)) {
      const Scoped at(unit.at, &given);
      const Value value = coerce(unit, evaluate_known(unit, given, type), type);
      if (std::ranges::any_of(cases, [&](const Case& one) { return same(one.value, value); }))
        unit.fail(Code{"csl-name"}, "this case is given twice");
      cases.push_back({value, &arm});
    }
  }
  return cases;
}

Value evaluate_switch(Unit& unit, const Node& node, const Type* hint) {
  const Value input = settled(unit, evaluate(unit, node[0]));
  const Node* otherwise = nullptr;
  const std::vector<Case> cases = cases_of(unit, node, input.type, otherwise);
  if (input.is_known()) {
    for (const auto& [value, arm] : cases) {
      if (same(value, input)) return evaluate(unit, (*arm)[0], hint);
    }
  }
  const int bits = input.type->bit_size();
  const std::uint64_t possible = input.type->is(Type::Kind::enumeration)
                                     ? input.type->fields.size()
                                     : std::uint64_t{1} << std::min(bits, 32);
  if (otherwise == nullptr && (input.is_known() || cases.empty() || cases.size() != possible))
    unit.fail(Code{"csl-type"}, "this does not cover every value, so it needs an `else`");
  if (input.is_known()) return evaluate(unit, (*otherwise)[0], hint);

  if (otherwise == nullptr) otherwise = cases.back().arm;
  OpenExit end(unit, Exit::Kind::block, {}, hint);
  const Scoped deeper(unit.branch_depth, unit.branch_depth + 1);
  for (auto first = cases.begin(); first != cases.end() && first->arm != otherwise;) {
    const Node* arm = first->arm;
    const Label taken = unit.builder.label();
    const Label next = unit.builder.label();
    for (; first != cases.end() && first->arm == arm; ++first) {
      const bool is_last = first + 1 == cases.end() || first[1].arm != arm;
      const Operand matches = operand_of(unit, apply(unit, Sign::equal, input, first->value));
      unit.code().jump_if(!is_last, matches, is_last ? next : taken);
    }
    unit.builder.bind(taken);
    end.jump(evaluate(unit, (*arm)[0], hint));
    unit.builder.bind(next);
    unit.is_reachable = true;
  }
  return end.meet(evaluate(unit, (*otherwise)[0], hint));
}

}  // namespace

void declare(Unit& unit, const Node& node, const Value& value, bool is_const) {
  const Type* type = value.type;
  auto variable = std::make_shared<Variable>(Variable{
      .name = node.text, .type = type, .is_const = is_const, .branch_depth = unit.branch_depth});
  const bool needs_place = node.has(Node::is_addressed) || type->needs_memory;
  if (unit.is_comptime ||
      (is_const && (value.is_known() || !needs_place || type->is_comptime_only))) {
    if (!is_const && !value.is_known())
      unit.fail(Code{"csl-comptime"}, "the value of `{}` must be known at compile time", node.text);
    variable->value = settled(unit, value);
    if (auto* computed = std::get_if<Computed>(&variable->value.content))
      computed->is_temporary = false;
  } else {
    if (type->is_comptime_only) {
      unit.fail(Code{"csl-comptime"},
                "a `{}` exists only at compile time; give `{}` another type, or make it `const`",
                to_string(type), node.text);
    }
    variable->span = node.span;
    variable->is_stored = true;
    allocate_local(unit, variable, needs_place);
    Place place = place_of(variable);
    place.is_const = false;
    const bool is_unset = node.kind == Node::Kind::variable && !node[1];
    if (!is_unset) store(unit, place, value, true);
  }
  unit.frame->locals.push_back(std::move(variable));
}

Value evaluate_control(Unit& unit, const Node& node, const Type* hint) {
  switch (node.kind) {
    case Node::Kind::block: return evaluate_block(unit, node, hint);
    case Node::Kind::variable: return evaluate_declaration(unit, node);
    case Node::Kind::assignment: return evaluate_assignment(unit, node);
    case Node::Kind::if_: return evaluate_if(unit, node, hint);
    case Node::Kind::switch_: return evaluate_switch(unit, node, hint);
    case Node::Kind::while_: return evaluate_while(unit, node);
    case Node::Kind::for_: return evaluate_for(unit, node);
    default: return evaluate_jump(unit, node);
  }
}

Value evaluate_connective(Unit& unit, const Node& node) {
  const Label fails = unit.is_comptime ? Label{} : unit.builder.label();
  if (const std::optional<bool> known = branch(unit, node, false, fails)) return unit.truth(*known);
  OpenExit end(unit, Exit::Kind::block, {}, nullptr);
  end.jump(unit.truth(true));
  unit.builder.bind(fails);
  unit.is_reachable = true;
  return end.meet(unit.truth(false));
}

Value evaluate_body(Unit& unit, const Node& function, const Type* result) {
  const Visit visit(unit, function);
  OpenExit end(unit, Exit::Kind::function, {}, result);
  evaluate(unit, function[1]);
  if (!unit.is_reachable || result == unit.types.void_) return end.meet(unit.none());
  if (unit.is_comptime || result->is_comptime_only)
    unit.fail(Code{"csl-type"}, "`{}` ends without returning a value", function.text);
  return end.meet({result});
}

}  // namespace weft::csl
