// The links between two bands of rows that lie in different processes.
//
// Each side keeps a copy of the other's nearest row, which it never steps. After each cycle it
// tells the other side what it pushed into that row's lanes, and what it popped from its own.
#pragma once

#include <cstdint>
#include <vector>

#include "fabric/tile.hpp"

namespace weft::fabric {

struct Crossing {
  std::int32_t x = 0;
  std::uint8_t lane = 0;
  bool is_room = false;  ///< The sender popped its own lane, rather than pushed the receiver's.
  Wavelet wavelet;
};

/// One side of a border, just after the cycle `now`.
struct Border {
  Port port = Port::up;  ///< Towards the other side.
  Tick now = 0;
  int hop_cycles = 1;

  void collect(Tile& tile, int x, std::vector<Crossing>& crossings) const;
  /// The tile must then be stepped in the next cycle.
  void apply(Tile& tile, const Crossing& crossing) const;
};

}  // namespace weft::fabric
