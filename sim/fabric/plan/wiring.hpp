// Turns a tile's routes into the fanouts of its lanes.
#pragma once

#include <array>

#include "fabric/plan/plan.hpp"
#include "fabric/setup.hpp"

namespace weft::fabric {

struct Site {
  Coord at;
  /// Of the tile behind each port: null off the edge, and the tile's own for the core.
  std::array<const Floorplan*, all_ports.size()> floors{};
};

Plan wire(const Site& site, const MachineSpec& machine, const Setup& setup);

}  // namespace weft::fabric
