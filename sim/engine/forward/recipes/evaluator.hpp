// Runs a trace on nodes in place of values, to learn what the period does to a PE.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "engine/forward/budget.hpp"
#include "engine/forward/recipes/graph.hpp"
#include "engine/forward/steering.hpp"

namespace weft::engine::forward {

/// It is the same for all traces that differ only in the order of their threads' turns.
struct Effect {
  std::vector<std::pair<NodeId, NodeId>> variables;  ///< Each leaf, and what it is a period later.
  std::vector<NodeId> guards;                        ///< The timing repeats if all are 0.
  std::vector<NodeId> shapes;                        ///< What descriptors were made to name.
  std::vector<std::vector<NodeId>> sends;            ///< For each socket, in order.
  std::vector<std::uint32_t> receives;  ///< How many, for each socket and then for teardowns.

  friend auto operator<=>(const Effect&, const Effect&) = default;
};

/// The sockets of a trace's transfers, in its own order.
struct Transfers {
  std::vector<std::uint32_t> sends;
  std::vector<std::uint32_t> receives;
};

/// What a recipe is made for.
enum class Purpose : std::uint8_t {
  next_periods,  ///< Of the same PE. The last is stepped, and writes whatever none of them reads.
  other_pes,     ///< Once, and with any values.
};

/// What all the traces of a recording are evaluated with.
struct Workshop {
  const MachineSpec& machine;
  Purpose purpose;
  const Trial& trial;
  Budget& budget;
  Graph graph;
};

/// Throws a Refusal if the period cannot be replayed. Each address in the trace must be that of
/// memory or of a register, which the Recorder sees to.
std::pair<Effect, Transfers> evaluate(std::string_view trace, const Kernel& kernel,
                                      const Steering& steering, Workshop& workshop);

}  // namespace weft::engine::forward
