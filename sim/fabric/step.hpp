// Advancing one tile: its router by one cycle, and its core as far as can be known.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fabric/journal.hpp"
#include "fabric/setup.hpp"
#include "fabric/tile.hpp"
#include "machine/machine_spec.hpp"

namespace weft::fabric {

/// What a tile sees of the world beyond its neighbors. Each stream belongs to one tile.
struct Surroundings {
  const MachineSpec* machine = nullptr;
  const Setup* setup = nullptr;
  Cycle epoch = 0;                      ///< The cycle of tick 0.
  std::vector<std::size_t> words_sent;  ///< Of each input stream.
  std::vector<std::vector<std::uint32_t>> words_received;
};

struct Moment {
  Surroundings* world = nullptr;
  Journal* journal = nullptr;
  Tick now = 0;
  Tick limit = 0;  ///< The core starts no turn from this tick on. It is later than `now`.
  Coord pe;
};

/// Who needs to be stepped next because of a step. Stepping anyone more often changes nothing.
struct Wakeups {
  Tick self = never;
  PortSet neighbors;  ///< In the next cycle.
};

/// Moves the wavelets that can move in the cycle `now`. The neighbors must have finished the cycle
/// before, and must not have started the one after.
Wakeups step_router(Tile& tile, const Moment& moment);

/// Takes every turn before `limit` that no wavelet or room still to come could change. The router
/// must have finished the cycle `now`. Sets Tile::core_due, and returns the first tick at which
/// this gives the router something to do.
Tick step_core(Tile& tile, const Moment& moment);

inline Wakeups step_tile(Tile& tile, const Moment& moment) {
  Wakeups wakeups = tile.pending != 0 ? step_router(tile, moment) : Wakeups{};
  if (tile.core_due <= moment.now) wakeups.self = std::min(wakeups.self, step_core(tile, moment));
  wakeups.self = std::min(wakeups.self, tile.core_due);
  return wakeups;
}

/// Puts the next word of a lane's input stream in it, if one is left.
void feed(Tile& tile, int lane, Surroundings& world, Tick arrival);

/// Whether some wavelet could move, now or later, with no help from a core or another router.
bool router_can_move(Tile& tile);

}  // namespace weft::fabric
