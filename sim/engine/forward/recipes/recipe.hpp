// What a period does to a PE, as a small graph of its own with nothing in it that is not needed.
#pragma once

#include <vector>

#include "engine/forward/recipes/evaluator.hpp"
#include "engine/forward/record/recording.hpp"
#include "fabric/fabric.hpp"

namespace weft::engine::forward {

/// Its sends and its receives are numbered socket by socket. The first argument of a `received`
/// node is that number.
struct Recipe {
  /// Throws a Refusal.
  Recipe(const Effect& effect, const Graph& graph, Purpose purpose);

  std::vector<Node> nodes;
  std::vector<std::pair<NodeId, NodeId>> changes;  ///< The variables that a period changes.
  std::vector<NodeId> guards;
  std::vector<NodeId> sends;
  std::vector<std::uint32_t> first_sends;     ///< Of each socket.
  std::vector<std::uint32_t> first_receives;  ///< Of each socket, and then the end of the last.
  /// For each send, the last receive that it is made from on each socket.
  std::vector<std::vector<std::uint32_t>> needs;

  std::uint32_t receives() const { return first_receives.back(); }
};

/// What one trace comes to.
struct Reduction {
  std::uint32_t recipe = 0;
  Transfers numbers;  ///< Those that the recipe gives to the trace's transfers.
};

/// The recipes of a whole recording.
struct Cookbook {
  /// Uses up the traces. Throws a Refusal.
  Cookbook(Recording& recording, const fabric::Fabric& fabric, const SteeringTable& steering,
           Purpose purpose, const Trial& trial, Budget& budget);

  const Reduction& reduction_of(std::size_t pe) const { return reductions[reduction_numbers[pe]]; }
  const Recipe& recipe_of(std::size_t pe) const { return recipes[reduction_of(pe).recipe]; }

  std::vector<Recipe> recipes;                   ///< The first does nothing.
  std::vector<Reduction> reductions;             ///< For each distinct trace.
  std::vector<std::uint32_t> reduction_numbers;  ///< Of each PE.
};

}  // namespace weft::engine::forward
