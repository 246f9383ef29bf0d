// Lanes that no neighbor fills: those at the end of a host stream or of a cable.
#pragma once

#include "fabric/router/hop.hpp"

namespace weft::fabric {

/// Fills the lane's free slots from its input stream, which starts to send at `now`.
void fill_from_stream(Tile& tile, const Lane& lane, Coord pe, Surroundings& world, Tick now);

/// Fills the lane with what waits at the end of its cable. Each wavelet is stamped by when it was
/// sent and when its slot came free, so it does not matter when this is called.
void feed_from_cable(Tile& tile, const Lane& lane, Surroundings& world);

/// Frees the head slot of any lane, and lets its stream or cable fill it again.
void release_and_feed(RouterCycle& cycle, const Lane& lane, const Moment& moment,
                      bool turned_switch = false);

}  // namespace weft::fabric
