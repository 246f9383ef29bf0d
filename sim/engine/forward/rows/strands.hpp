// Cuts a fabric into strands that are alike, and a trunk.
#pragma once

#include <vector>

#include "fabric/fabric.hpp"

namespace weft::engine::forward {

/// A *strand* is a stretch of a row whose tiles have no traffic with the rows above and below.
/// These strands lie between the same columns, and have the same floorplans.
struct LikeStrands {
  int begin = 0;
  int end = 0;
  std::vector<int> rows;  ///< At least two.

  std::int64_t length() const { return end - begin; }
};

struct Strands {
  explicit Strands(const fabric::Fabric& fabric);

  std::vector<LikeStrands> kinds;
  std::vector<Coord> trunk;  ///< Every other tile that has storage.
};

}  // namespace weft::engine::forward
