// Packets: wavelets that need no route, because the first of them says where they go.
//
// A packet travels along its row to the column of its destination, and then along that column. Each
// router keeps an output for one packet until all of it has passed, so packets never interleave. No
// packet turns from a column into a row, so those that wait for one another cannot form a circle.
#pragma once

#include "base/geometry.hpp"
#include "image/types.hpp"

namespace weft {

/// The colors of packets come in banks: bank n is this many, from n times this.
inline constexpr int colors_in_bank = 8;

struct PacketHeader {
  Bits bits = 0;

  Coord destination() const {
    return {static_cast<int>(bits >> 20), static_cast<int>(bits >> 8 & 0xfffU)};
  }
  /// Of the wavelets that follow it.
  int length() const { return static_cast<int>(bits & 0x3fU); }

  /// Where the router of `pe` sends it.
  Port port_at(Coord pe) const {
    const Coord to = destination();
    if (to.x != pe.x) return to.x < pe.x ? Port::left : Port::right;
    if (to.y != pe.y) return to.y < pe.y ? Port::down : Port::up;
    return Port::core;
  }

  /// Real hardware wants to be told whether the packet goes up or down. Weft does not need it.
  bool has_right_direction(Coord sender) const {
    const int y = destination().y;
    return (bits & 0xc0U) == (y < sender.y ? 0x80U : y > sender.y ? 0x40U : 0U);
  }
};

}  // namespace weft
