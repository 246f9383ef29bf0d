// One rank's share of a fabric.
#pragma once

#include <algorithm>

#include "engine/ranks/ranks.hpp"
#include "fabric/fabric.hpp"

namespace weft::engine {

using fabric::Rows;

struct Part {
  /// Plans the tiles, and takes no memory for them yet.
  Part(const Image& image, const Setup& setup, Ranks& all)
      : ranks(all),
        own(share(image.kind_of.height, all)),
        fabric(image, setup, with_borders(own, image.kind_of.height)) {}
  /// Some tiles of a fabric over again, for this process alone.
  Part(const fabric::Fabric& whole, Rows rows, std::span<const Coord> kept)
      : ranks(lone_rank()), own(rows), fabric(whole, rows, kept) {}

  /// Whether the top row and the bottom one are neighbors. Such a fabric is not split over ranks.
  bool wraps() const { return fabric.image().machine.fabric.wrap_y != 0; }
  /// Whether the lowest of its rows, or the highest, has a neighbor that is not next to it here.
  bool borders_below() const { return wraps() || fabric.rows().begin < own.begin; }
  bool borders_above() const { return wraps() || fabric.rows().end > own.end; }

  Ranks& ranks;
  Rows own;               ///< The rows that this rank steps; none if there are too few to go round.
  fabric::Fabric fabric;  ///< Those, and a copy of the row beyond each border.

 private:
  static Rows share(int height, const Ranks& all) {
    const int parts = std::min(all.count(), height);
    const auto edge = [&](int rank) { return std::min(rank, parts) * height / parts; };
    return {edge(all.rank()), edge(all.rank() + 1)};
  }
  static Rows with_borders(Rows rows, int height) {
    if (rows.size() == 0) return rows;
    return {std::max(rows.begin - 1, 0), std::min(rows.end + 1, height)};
  }
};

}  // namespace weft::engine
