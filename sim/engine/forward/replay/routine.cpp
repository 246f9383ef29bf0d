#include "engine/forward/replay/routine.hpp"

#include <algorithm>
#include <functional>
#include <optional>

namespace weft::engine::forward {
namespace {

/// Guards are gathered here by `or`.
constexpr Slot verdict{Space::scratch, 0};

/// Gives each node a slot, and emits the steps of one stage after another.
class Assembler {
 public:
  Assembler(const Recipe& recipe, std::span<const std::uint32_t> stages_of_receives,
            Routine& routine)
      : recipe_(recipe), routine_(routine), values_(recipe.nodes.size()) {
    std::uint32_t last = 0;
    for (const std::uint32_t stage : stages_of_receives) last = std::max(last, stage);
    routine.stages.resize(last + 1);
    for (NodeId id = 0; id < values_.size(); ++id) note_node(id, stages_of_receives);
    note_results();
  }

  void assemble() {
    std::vector<NodeId> order(values_.size());
    for (NodeId id = 0; id < order.size(); ++id) order[id] = id;
    std::ranges::stable_sort(order, {}, [&](NodeId id) { return values_[id].stage; });
    for (const NodeId id : order) emit(id);
  }

 private:
  struct Value {
    std::uint32_t stage = 0;
    std::uint32_t uses = 0;  ///< Those that are still to be emitted.
    bool outlives_stage = false;
    bool is_guard = false;
    std::optional<Slot> slot;
    std::vector<Slot> copies;
  };

  void note_node(NodeId id, std::span<const std::uint32_t> stages_of_receives) {
    const Node& node = recipe_.nodes[id];
    Value& value = values_[id];
    if (node.kind == Node::Kind::received) value.stage = stages_of_receives[node.arguments[0]];
    if (node.kind == Node::Kind::constant) {
      value.slot = Slot{Space::constants, static_cast<std::uint32_t>(routine_.constants.size())};
      routine_.constants.emplace_back().fill(node.arguments[0]);
    }
    if (!node.is_operation()) return;
    for (const NodeId from : node.arguments)
      value.stage = std::max(value.stage, values_[from].stage);
    for (const NodeId from : node.arguments) {
      ++values_[from].uses;
      values_[from].outlives_stage |= values_[from].stage < value.stage;
    }
  }

  /// A result is made right where it is wanted, if it has no place yet.
  void deliver(NodeId id, Slot slot) {
    Value& value = values_[id];
    value.slot ? value.copies.push_back(slot) : void(value.slot = slot);
  }

  void note_results() {
    for (std::uint32_t index = 0; const auto& [variable, next] : recipe_.changes) {
      values_[variable].slot = Slot{Space::before, index++};
      routine_.changing.push_back(recipe_.nodes[variable]);
    }
    for (NodeId id = 0; id < values_.size(); ++id) {
      const Node& node = recipe_.nodes[id];
      if (values_[id].slot || (node.kind != Node::Kind::cell && node.kind != Node::Kind::reading))
        continue;
      routine_.fixed.emplace_back(node, routine_.kept);
      values_[id].slot = Slot{Space::kept, routine_.kept++};
    }
    for (std::uint32_t index = 0; const auto& [variable, next] : recipe_.changes)
      deliver(next, Slot{Space::after, index++});
    for (const NodeId id : recipe_.sends) routine_.sends.push_back(keep(id));
    for (const NodeId id : recipe_.guards) values_[id].is_guard = true;
  }

  std::uint32_t keep(NodeId id) {
    const Value& value = values_[id];
    if (value.slot && value.slot->space == Space::kept) return value.slot->index;
    if (!value.copies.empty() && value.copies.back().space == Space::kept)
      return value.copies.back().index;
    deliver(id, Slot{Space::kept, routine_.kept});
    return routine_.kept++;
  }

  void emit(NodeId id) {
    const Node& node = recipe_.nodes[id];
    Value& value = values_[id];
    Stage& stage = routine_.stages[value.stage];
    if (node.is_operation()) {
      const auto [a, b, c] = node.arguments;
      const std::array from{use(a), use(b), use(c)};
      add(stage, stepping_for(node.op, node.type), {place(value), from[0], from[1], from[2]});
    } else if (node.kind == Node::Kind::received) {
      const Slot wire{Space::wires, static_cast<std::uint32_t>(routine_.wires.size())};
      routine_.wires.push_back(node.arguments[0]);
      add(stage, gather, {place(value), wire});
    }
    for (const Slot copy : value.copies)
      add(stage, stepping_for(Op::move, Type::raw), {copy, *value.slot});
    if (value.is_guard)
      add(stage, stepping_for(Op::bit_or, Type::u32), {verdict, verdict, *value.slot});
    stage.has_guards |= value.is_guard;
    release_if_used_up(value);
  }

  Slot place(Value& value) {
    if (value.slot) return *value.slot;
    if (value.outlives_stage) return *(value.slot = Slot{Space::kept, routine_.kept++});
    if (free_.empty()) free_.push_back(routine_.scratch++);
    value.slot = Slot{Space::scratch, free_.back()};
    free_.pop_back();
    return *value.slot;
  }

  Slot use(NodeId id) {
    Value& value = values_[id];
    --value.uses;
    release_if_used_up(value);
    return *value.slot;
  }

  void release_if_used_up(const Value& value) {
    if (value.uses == 0 && value.slot->space == Space::scratch) free_.push_back(value.slot->index);
  }

  static void add(Stage& stage, Stepping stepping, const std::array<Slot, 4>& slots) {
    if (stage.runs.empty() || stage.runs.back().stepping != stepping)
      stage.runs.push_back({stepping});
    ++stage.runs.back().steps;
    stage.steps.emplace_back(slots);
  }

  const Recipe& recipe_;
  Routine& routine_;
  std::vector<Value> values_;
  std::vector<std::uint32_t> free_;  ///< Slots of the scratch space.
};

}  // namespace

bool Stage::run(const Spaces& spaces) const {
  Lanes& failures = spaces.starts[static_cast<int>(verdict.space)][verdict.index];
  if (has_guards) failures = {};
  for (const Step* next = steps.data(); const auto& [stepping, count] : runs) {
    stepping({next, count}, spaces);
    next += count;
  }
  return !has_guards ||
         std::all_of(failures.begin(), failures.begin() + spaces.lanes, std::logical_not{});
}

Routine::Routine(const Recipe& recipe, std::span<const std::uint32_t> stages_of_receives) {
  Assembler(recipe, stages_of_receives, *this).assemble();
  for (Stage& stage : stages) stage.steps.shrink_to_fit();
}

}  // namespace weft::engine::forward
