// The size of a grid of PEs, or of one PE's block of points.
#pragma once

#include <cstdint>

namespace weft::commands {

/// Columns by rows, as in "4x3".
struct Extent {
  int columns = 0;
  int rows = 0;

  std::int64_t area() const { return std::int64_t{columns} * rows; }
};

}  // namespace weft::commands
