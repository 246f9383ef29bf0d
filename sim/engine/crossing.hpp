// Joins two tiles that are neighbors, but lie in different Fabrics.
//
// A router pushes straight into its neighbor's buffer. So each side keeps a copy of the other's
// tile, which it never steps, and its router pushes into the copy as into any tile. After each
// cycle a side reads from the stamps what its own tile has just pushed and popped, and the other
// side does the same to its own version of those queues:
//
//     cycle 7   A pushes into its copy of B, stamped 8, and tells the other side
//     cycle 8   the real B, into which the same was pushed, pops it, and tells A's side
//     cycle 9   A, whose copy of B has been popped too, has room there again
//
// Nothing shows in the cycle that did it, so news that comes after the cycle is still in time.
#pragma once

#include <algorithm>

#include "fabric/tile.hpp"

namespace weft::engine {

/// What a tile is told of its neighbor.
struct Crossing {
  Port port = Port::left;  ///< Behind which the neighbor lies.
  Color color{};
  bool is_room = false;  ///< The neighbor popped its own lane, rather than pushed this tile's.
  fabric::Wavelet wavelet;

  bool is_data() const { return !is_room && wavelet.kind == fabric::Wavelet::Kind::data; }
};

/// One side of such a link, just after the cycle `now`.
struct Joint {
  fabric::Tile& tile;
  Port port;  ///< Towards the copy.
  fabric::Tick now;
  int hop_cycles;

  /// Visits what the other side must be told.
  template <class Visit>
  void for_each_crossing(const Visit& visit) const {
    fabric::Tile& copy = tile.neighbor(port);
    if (&copy == &tile) return;
    for (const fabric::Lane& lane : tile.plan->lanes) {
      if (lane.port != port || lane.is_fed()) continue;
      const fabric::Queue& queue = tile.queue(lane.queue);
      for (int i = queue.capacity() - 1; i >= 0 && queue.behind_head(i).room() == now + 1; --i)
        visit(Crossing{opposite(port), lane.color, true});
    }
    for (const fabric::Lane& lane : copy.plan->lanes) {
      if (lane.port != opposite(port) || lane.is_fed()) continue;
      const fabric::Queue& queue = copy.queue(lane.queue);
      int first = queue.capacity();  // A wide link may have taken several.
      while (first > 0 && queue.behind_tail(first - 1).arrival() == now + hop_cycles) --first;
      for (int i = first; i < queue.capacity(); ++i)
        visit(Crossing{lane.port, lane.color, false, queue.behind_tail(i).wavelet()});
    }
  }

  /// The tile must then be stepped in the next cycle.
  void apply(const Crossing& crossing) const {
    fabric::Tile& holder = crossing.is_room ? tile.neighbor(port) : tile;
    const Port entry = crossing.is_room ? opposite(port) : port;
    const fabric::Lane& lane = *std::ranges::find_if(holder.plan->lanes, [&](const auto& one) {
      return one.port == entry && one.color == crossing.color;
    });
    if (crossing.is_room) {
      holder.queue(lane.queue).pop(now);
    } else {
      holder.queue(lane.queue).push(crossing.wavelet, now + hop_cycles);
      holder.pending |= lane.bit;
    }
  }
};

}  // namespace weft::engine
