// A recipe as steps in lanes, cut into stages.
#pragma once

#include <span>
#include <vector>

#include "engine/forward/recipes/recipe.hpp"
#include "engine/forward/replay/lanes.hpp"

namespace weft::engine::forward {

/// It writes nothing that it reads from an earlier stage, so running it again does no harm.
struct Stage {
  struct Run {
    Stepping stepping = nullptr;
    std::uint32_t steps = 0;
  };
  std::vector<Run> runs;
  std::vector<Step> steps;
  bool has_guards = false;

  /// Returns false if a guard fails in some lane.
  bool run(const Spaces& spaces) const;
};

struct Routine {
  /// A node belongs to the last stage of the receives that it is made from, or else to stage 0.
  Routine(const Recipe& recipe, std::span<const std::uint32_t> stages_of_receives);

  std::vector<Stage> stages;
  std::vector<Lanes> constants;
  std::vector<Node> changing;                         ///< The variable in each slot of `before`.
  std::vector<std::pair<Node, std::uint32_t>> fixed;  ///< The others, and their slots of `kept`.
  std::vector<std::uint32_t> sends;                   ///< Their slots of `kept`.
  std::vector<std::uint32_t> wires;                   ///< The receive that each leads to.
  std::uint32_t kept = 0;
  std::uint32_t scratch = 1;
};

}  // namespace weft::engine::forward
