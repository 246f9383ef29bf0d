// Two ends that do not fit together, in a program whose kernels run tasks and name their queues.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/hang/live_fabric.hpp"

namespace weft::analysis {

// Each of these compares the two ends of a transfer by what the run has shown, whichever operations
// had a part in it. They give nothing where a filter, or routes that merge, leave that in doubt.

/// For a thread of `pe` that has begun to receive, or to use a FIFO, and waits for the rest.
std::optional<std::string> shortfall(const LiveFabric& fabric, Coord pe, const ThreadState& thread);
/// For a PE that has received on a color and takes no more, though more has come.
std::optional<std::string> surplus(const LiveFabric& fabric, Coord pe, Color color);

/// A PE has a queue for one color that its ramp does not carry, and its ramp carries another that
/// has no queue.
struct WrongColor {
  std::string headline;  ///< Follows the name of the PE.
  std::vector<std::string> lines;
};
/// `color` is either of those two. Wavelets must be waiting on one of them.
std::optional<WrongColor> wrong_color(const LiveFabric& fabric, Coord pe, Color color, bool sends);

}  // namespace weft::analysis
