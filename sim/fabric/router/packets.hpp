// How a router passes packets on. image/packet.hpp says what they are and which way they go.
#pragma once

#include "fabric/step.hpp"

namespace weft::fabric {

inline bool carries_packets(const Tile& tile, const Lane& lane) {
  return has_color(tile.plan->floor->kind->packet_colors, lane.color);
}

/// The way of a lane's head wavelet in the cycle `now`. It is empty for a header whose output is
/// kept for another packet, or is due to another header first.
Fanout packet_fanout(Tile& tile, const Lane& lane, Coord pe, Tick now);

/// The head wavelet of the lane has gone on.
void pass_packet(Tile& tile, const Lane& lane, const Moment& moment);

}  // namespace weft::fabric
