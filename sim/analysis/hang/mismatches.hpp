// Two ends that do not fit together, in a program whose kernels run tasks and name their queues.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/hang/live_fabric.hpp"

namespace weft::analysis {

/// If the operation that receives a color at `pe` has another length than the one that sent there:
/// "the lengths differ: …", with both lengths and both lines.
std::optional<std::string> unequal_lengths(const LiveFabric& fabric, Coord pe, Color color);

/// A PE has a queue for one color that its ramp does not carry, and its ramp carries another that
/// has no queue.
struct WrongColor {
  std::string headline;  ///< Follows the name of the PE.
  std::vector<std::string> lines;
};
/// `color` is either of those two. Wavelets must be waiting on one of them.
std::optional<WrongColor> wrong_color(const LiveFabric& fabric, Coord pe, Color color, bool sends);

}  // namespace weft::analysis
