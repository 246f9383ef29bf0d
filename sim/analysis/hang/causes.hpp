// The causes of a deadlock: where the chains of waits end, or close into circles.
#pragma once

#include <optional>
#include <vector>

#include "analysis/hang/waits.hpp"

namespace weft::analysis {

struct Cause {
  std::optional<DeadEnd> dead_end;
  /// Without a dead end, the circle in order. With one, the way there from the nearest thread that
  /// is stuck.
  std::vector<Waiter> chain;
  std::vector<Coord> held;  ///< The PEs with a thread that waits on it, however indirectly.
};

/// Follows every thread that is not at rest. The order is that of the first PE held by each.
std::vector<Cause> find_causes(const Image& image, const Snapshot& snapshot);

}  // namespace weft::analysis
