// How a field is cut into tiles that each run several sweeps ahead on their own.
//
// The cut depends on the problem and the computer but never on the thread count, since it sets the
// order in which the residual is summed.
#pragma once

#include "host/field/layout.hpp"

namespace weft::host {

inline constexpr Index max_levels = 32;

struct Tile {
  Range slabs;
  Range rows;
  Range chunks;
};

struct Tiling {
  Index sweeps = 1;            ///< At most this many in one pass over the field.
  Index levels_per_sweep = 1;  ///< Two for a red-black method.
  Cut slabs{};
  Cut rows{};
  Cut chunks{};
  Index wave = 1;  ///< Slabs that cross a tile together, each a row behind the one before.
  bool bypass_cache = false;  ///< Whether results would be evicted before they are read again.

  Index levels() const { return sweeps * levels_per_sweep; }
  Index tiles() const { return slabs.parts * rows.parts * chunks.parts; }
  /// Tiles are numbered in the order of memory.
  Tile tile(Index number) const;
};

Tiling choose_tiling(const Layout& layout);

}  // namespace weft::host
