// The tiles of a whole fabric, or of a band of its rows, in one block of host memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "fabric/plan/planner.hpp"
#include "fabric/step.hpp"

namespace weft::fabric {

/// The rows from `begin` up to but not including `end`.
struct Rows {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool contains(int y) const { return y >= begin && y < end; }
  /// Grows to hold the row.
  void include(int y) {
    *this = size() <= 0 ? Rows{y, y + 1} : Rows{std::min(begin, y), std::max(end, y + 1)};
  }
};

class Fabric {
 public:
  /// Plans the tiles of `rows`, and takes no memory for them yet. The image must outlive the
  /// fabric, and the setup its loading and stepping.
  Fabric(const Image& image, const Setup& setup, Rows rows);
  /// A second set of some of the tiles of `whole`, whose plans it shares and which must outlive it.
  Fabric(const Fabric& whole, Rows rows, std::span<const Coord> kept);

  const Image& image() const { return image_; }
  int width() const { return image_.kind_of.width; }
  Rows rows() const { return rows_; }
  /// Of host memory, for the tiles.
  std::uint64_t bytes() const { return bytes_; }

  /// Returns false if the host refuses the memory.
  bool allocate();
  /// Sets the tiles of a row as they are before cycle 0. Rows may be loaded side by side.
  void load_row(int y);

  /// The tiles of a row by x; null for one that nothing ever reaches.
  Tile* const* row(int y) const { return &tiles_[{0, y - rows_.begin}]; }
  Tile* tile(Coord at) const { return row(at.y)[at.x]; }

  /// That of `tile(at)`, found without touching the tile.
  const Plan* plan(Coord at) const { return plans_[{at.x, at.y - rows_.begin}]; }

  /// All of them, row by row.
  std::span<Tile* const> tiles() const { return tiles_.cells; }

  /// With room to count all that its tiles can do.
  Journal blank_journal() const { return {.runs = std::vector<std::int64_t>(planner_.tallies())}; }

  Surroundings& world() { return world_; }
  const Surroundings& world() const { return world_; }

  /// Brings what was sent along a cable to its far end, which must lie in these rows. No tile may
  /// be in the middle of a step, or have taken the cycle in which the first of them arrives.
  void land(int cable, std::span<const InTransit> wavelets);

  /// Moves the epoch forward, which keeps ticks small in a long run. Every tile must have finished
  /// the tick `ticks`, which then becomes tick 0.
  void shift_epoch(Tick ticks);

 private:
  struct Unplanned {};
  Fabric(const Image& image, const Setup& setup, Rows rows, Unplanned /*tag*/);
  void load_tile(Coord at, const Plan& plan);
  void load_core(Coord at, Tile& loaded) const;

  const Image& image_;
  Rows rows_;
  Planner planner_;
  Grid<const Plan*> plans_{width(), rows_.size()};
  Grid<Tile*> tiles_{width(), rows_.size()};
  std::uint64_t bytes_ = 0;  ///< May be more than a 32-bit host can address.
  std::shared_ptr<void> block_;
  Surroundings world_;
};

}  // namespace weft::fabric
