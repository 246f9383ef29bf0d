#include "languages/csl/evaluate/exits.hpp"

#include <algorithm>
#include <ranges>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

/// The value is copied, since its variable may change or end before the exit.
Value carried(Unit& unit, Exit& exit, const Value& value) {
  if (value.is_known()) return value;
  Value copy = settled(unit, value);
  exit.kept_temporaries = unit.builder.temporaries();
  exit.keeps_memory |= value.type->needs_memory;
  return copy;
}

void jump_to(Unit& unit, Exit& exit, const Value& value) {
  if (!unit.is_reachable) return;
  exit.arrivals.push_back({carried(unit, exit, value), unit.builder.label()});
  unit.code().jump(exit.arrivals.back().label);
  unit.is_reachable = false;
}

const Type* type_where_they_meet(Unit& unit, const Exit& exit, const std::vector<Value>& values) {
  const Type* type = values[0].type;
  for (const Value& value : values) {
    // A Computed stands for any value of the type.
    if (type != nullptr) type = common_type(unit, {type, Computed{}}, value);
  }
  if (type != nullptr && !type->is_comptime_only) return type;
  if (exit.hint != nullptr && !exit.hint->is_comptime_only) return exit.hint;
  if (type == unit.types.comptime_int) return unit.types.i32;
  if (type == unit.types.comptime_float) return unit.types.f32;
  if (type == nullptr) {
    unit.fail(Code{"csl-type"}, "this may be `{}` or `{}`", to_string(values[0].type),
              to_string(values.back().type));
  }
  unit.fail(Code{"csl-comptime"}, "a `{}` cannot depend on the run", to_string(type));
}

bool is_target(const Exit& exit, const Node& jump) {
  if (jump.kind == Node::Kind::return_) return exit.kind == Exit::Kind::function;
  if (!jump.text.empty() && jump.text != exit.label) return false;
  if (jump.kind == Node::Kind::continue_) return exit.kind == Exit::Kind::pass;
  return exit.kind == Exit::Kind::loop || (exit.kind == Exit::Kind::block && !jump.text.empty());
}

}  // namespace

OpenExit::OpenExit(Unit& unit, Exit::Kind kind, std::string_view label, const Type* hint)
    : unit_(unit), exit_{kind, label, hint, unit.branch_depth} {
  unit.frame->exits.push_back(&exit_);
}

void OpenExit::jump(const Value& value) { jump_to(unit_, exit_, value); }

Value OpenExit::meet(const Value& fallen) {
  if (!exit_.certain && exit_.arrivals.empty()) return fallen;
  const bool falls = std::exchange(unit_.is_reachable, true);
  if (exit_.certain) return *exit_.certain;

  std::vector<Value> values;
  if (falls) values.push_back(fallen);
  for (const Exit::Arrival& arrival : exit_.arrivals) values.push_back(arrival.value);
  const bool has_none = std::ranges::count(values, unit_.types.void_, &Value::type) > 0;
  const auto is_the_first = [&](const Value& one) {
    return one.is_known() && same(one, values[0]);
  };
  if (has_none || values.size() == 1 || std::ranges::all_of(values, is_the_first)) {
    for (const Exit::Arrival& arrival : exit_.arrivals) unit_.builder.bind(arrival.label);
    return has_none ? unit_.none() : values[0];
  }

  const Place result = temporary_place(unit_, type_where_they_meet(unit_, exit_, values));
  const Label end = unit_.builder.label();
  const auto deliver = [&](const Value& value) {
    store(unit_, result, coerce(unit_, value, result.type));
    unit_.code().jump(end, Purpose::elided);
  };
  if (falls) deliver(fallen);
  for (const auto& [value, label] : exit_.arrivals) {
    unit_.builder.bind(label);
    deliver(value);
  }
  unit_.builder.bind(end);
  return load(unit_, result);
}

void release_temporaries(Unit& unit, std::size_t kept) {
  for (const Frame* frame = unit.frame; frame != nullptr && kept < unit.builder.temporaries();
       frame = frame->caller) {
    for (const Exit* exit : frame->exits) kept = std::max(kept, exit->kept_temporaries);
  }
  unit.builder.release(kept);
}

void release_stack(Unit& unit, std::int64_t kept) {
  for (const Frame* frame = unit.frame; frame != nullptr; frame = frame->caller) {
    if (std::ranges::any_of(frame->exits, &Exit::keeps_memory)) return;
  }
  unit.stack.share->taken = kept;
}

Value evaluate_jump(Unit& unit, const Node& node) {
  const auto inside_out = std::views::reverse(unit.frame->exits);
  const auto found =
      std::ranges::find_if(inside_out, [&](const Exit* exit) { return is_target(*exit, node); });
  if (found == inside_out.end()) {
    unit.fail(Code{"csl-name"}, "there is no {} around this",
              !node.text.empty()                 ? fmt::format("label `{}`", node.text)
              : node.kind == Node::Kind::return_ ? "function"
                                                 : "loop");
  }
  Exit& exit = **found;
  // A jump that has been emitted on the way out makes the rest of the way a matter for the run.
  const bool is_certain =
      exit.branch_depth == unit.branch_depth &&
      std::all_of(inside_out.begin(), found + 1, [](Exit* one) { return one->arrivals.empty(); });
  Value value = evaluate(unit, node[0], exit.hint);
  if (exit.kind == Exit::Kind::function) {
    const Scoped at(unit.at, node[0] ? &node[0] : &node);
    value = coerce(unit, value, exit.hint);
  }
  if (is_certain && unit.is_reachable && exit.arrivals.empty()) {
    exit.certain = carried(unit, exit, value);
    unit.is_reachable = false;
  } else {
    jump_to(unit, exit, value);
  }
  return {unit.types.never};
}

std::optional<bool> branch(Unit& unit, const Node& condition, bool outcome, Label label) {
  const Visit visit(unit, condition);
  if (condition.sign == Sign::logical_not) {
    const std::optional<bool> known = branch(unit, condition[0], !outcome, label);
    return known ? std::optional(!*known) : known;
  }
  if (condition.sign != Sign::logical_and && condition.sign != Sign::logical_or) {
    const Value value = evaluate_as(unit, condition, unit.types.boolean);
    if (value.is_known()) return value.integer() != 0;
    unit.code().jump_if(outcome, operand_of(unit, value), label);
    return std::nullopt;
  }
  const bool decisive = condition.sign == Sign::logical_or;
  // At compile time there is no jump, and a layout may come here millions of times.
  const Label past = outcome == decisive || unit.is_comptime ? label : unit.builder.label();
  if (const std::optional<bool> left = branch(unit, condition[0], decisive, past))
    return *left == decisive ? left : branch(unit, condition[1], outcome, label);
  const Scoped deeper(unit.branch_depth, unit.branch_depth + 1);
  if (branch(unit, condition[1], outcome, label) == outcome) unit.code().jump(label);
  if (past != label) unit.builder.bind(past);
  return std::nullopt;
}

}  // namespace weft::csl
