// Asks the host's cache for tiles before they are stepped. A step would otherwise miss on one line
// after another, each found only through the last.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "fabric/tile.hpp"

namespace weft::engine {

[[gnu::always_inline]] inline void prefetch_lines(const void* from, int begin, int end) {
#pragma GCC unroll 32
  for (int line = begin; line < end; ++line) {
    __builtin_prefetch(static_cast<const std::byte*>(from) + line * fabric::cache_line);
  }
}

/// For the tile that is stepped next, whose first line should be there already: the two ends of
/// each move that its router may make, and all that its core may touch if that is due.
[[gnu::always_inline]] inline void prefetch_step(fabric::Tile& tile, fabric::Tick now) {
  const fabric::Lane* lanes = tile.plan->lanes.data();
  for (const int pending : fabric::SetBits{tile.pending}) {
    const fabric::Lane& lane = lanes[pending];
    prefetch_lines(&tile.queue(lane.queue), 0, 2);
    if (lane.only == nullptr) continue;
    fabric::Tile& taker = tile.neighbor(lane.only->port);
    prefetch_lines(&taker, 0, 1);
    prefetch_lines(&taker.queue(lane.only->queue), 0, 2);
  }
  if (tile.core_due <= now) prefetch_lines(&tile, 1, 28);
}

/// `due` has a bit for each of `tiles` that is still to be stepped.
[[gnu::always_inline]] inline void prefetch_next(fabric::Tile* const* tiles, std::uint64_t due,
                                                 fabric::Tick now) {
  if (due == 0) return;
  if (const std::uint64_t later = due & (due - 1))
    prefetch_lines(tiles[std::countr_zero(later)], 0, 2);
  prefetch_step(*tiles[std::countr_zero(due)], now);
}

/// A tile that has slept has left the cache, and so, most likely, have the lanes of its neighbors.
[[gnu::always_inline]] inline void prefetch_if_cold(fabric::Tile& tile, fabric::Tick now) {
  constexpr int sleep = 64;
  constexpr std::size_t most_lines = 48;
  const auto slept = static_cast<std::uint16_t>(now - tile.visited);
  tile.visited = static_cast<std::uint16_t>(now);
  if (slept <= sleep) return;
  const std::size_t lines = std::min(tile.plan->floor->bytes / fabric::cache_line, most_lines);
  for (std::size_t line = 1; line < lines; ++line) __builtin_prefetch(&tile + line);
  for (const Port port : link_ports) {
    prefetch_lines(&tile.neighbor(port), 0, 1);
    prefetch_lines(&tile.neighbor(port), 4, 8);
  }
}

}  // namespace weft::engine
