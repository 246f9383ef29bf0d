// The models of the families of algorithms, a file each. Each follows the kernel and the layout
// that it names, and leaves out what overlaps with something longer. model.cpp puts them together.
#pragma once

#include "commands/collective/model/costs.hpp"

namespace weft::commands {

using ModelStages = std::vector<ModelStage>;

/// The PEs on the two sides of a root in its line. The layouts mirror a grid to make the first the
/// shorter.
struct RootSides {
  int shorter = 0;
  int longer = 0;

  RootSides(int pes, int root)
      : shorter(std::min(root, pes - 1 - root)), longer(pes - 1 - shorter) {}
};

/// The reduce of reductions.w.
ModelStages tree_stages(const CollectiveRequest& request, const CollectiveCosts& costs);

/// The reduce-scatter, all-gather or allreduce of rings.w.
ModelStages ring_stages(const CollectiveRequest& request, const CollectiveCosts& costs);

/// The allreduce of ring.w.
ModelStages plain_ring_stages(const CollectiveRequest& request, const CollectiveCosts& costs);

/// The all-gather of buses.w, along a line whose PEs are `free` from these cycles.
Cycle bus_cycles(std::vector<Cycle> free, std::int64_t length, int queue,
                 const CollectiveCosts& costs);

/// all_to_all.w
ModelStages all_to_all_stages(const CollectiveRequest& request, const CollectiveCosts& costs);

/// No program takes fewer cycles.
Cycle least_cycles(const CollectiveRequest& request, const MachineSpec& machine);

}  // namespace weft::commands
