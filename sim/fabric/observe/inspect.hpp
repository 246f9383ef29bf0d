// Reads tiles between steps: where they stand, and whether anything can still happen.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "fabric/fabric.hpp"
#include "fabric/observe/snapshot.hpp"

namespace weft::fabric {

BufferState describe(Tile& tile, const Buffer& buffer);

/// Overwrites `state`, keeping its storage. A null tile is idle.
void describe(Tile* tile, TileState& state);

/// Whether a thread or a wavelet of this tile could go on, given time.
bool can_move(Tile& tile, Coord pe);

/// Whether every thread is at rest.
bool at_rest(const TileState& state);

/// The cycle after the last in which the tile's pipeline was busy.
Cycle busy_until(Tile& tile, Cycle epoch);

/// How a tile in this state spent a run of `cycles`.
Usage usage_of(Tile* tile, const TileState& state, Cycle epoch, Cycle cycles);

/// The phases of an image's kernels, with no passes yet.
std::vector<PhaseTimes> empty_phases(const Image& image);

/// The place of each name among empty_phases(). It points into the image.
using PhaseNumbers = std::map<std::string_view, std::int32_t>;
PhaseNumbers number_phases(const Image& image);

/// Widens the phase by `times`.
void merge_phase(PhaseTimes& phase, const PhaseTimes& times);

void add_phases(Tile& tile, const PhaseNumbers& numbers, std::vector<PhaseTimes>& phases);

}  // namespace weft::fabric
