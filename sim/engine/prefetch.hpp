// Asks the host's cache for tiles before they are stepped. A step would otherwise miss on one line
// after another, each found only through the last.
#pragma once

#include <algorithm>
#include <cstddef>

#include "fabric/tile.hpp"

namespace weft::engine {

[[gnu::always_inline]] inline void prefetch_lines(const fabric::Tile& tile, int begin, int end) {
#pragma GCC unroll 24
  for (int line = begin; line < end; ++line) __builtin_prefetch(&tile + line);
}

/// For the next tile in a row: about as much as the threads and queues of a busy one take.
[[gnu::always_inline]] inline void prefetch_queues(const fabric::Tile& tile) {
  prefetch_lines(tile, 0, 22);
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
    prefetch_lines(tile.neighbor(port), 0, 1);
    prefetch_lines(tile.neighbor(port), 4, 8);
  }
}

}  // namespace weft::engine
