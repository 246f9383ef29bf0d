// Which part of a vector belongs to which PE, as kernels/collectives/chunks.w has it.
#pragma once

#include "base/geometry.hpp"
#include "commands/arguments.hpp"

namespace weft::commands {

/// The values [first, end) of a vector.
struct Chunk {
  std::int64_t first = 0;
  std::int64_t end = 0;

  std::int64_t size() const { return end - first; }

  /// One of the near-equal `parts` of this.
  Chunk part(int parts, int number) const {
    return {first + number * size() / parts, first + (number + 1) * size() / parts};
  }
};

inline Chunk chunk_of(Coord pe, Extent grid, int length) {
  return Chunk{0, length}.part(grid.rows, pe.y).part(grid.columns, pe.x);
}

}  // namespace weft::commands
