// Puts the work of all the PEs in an order in which every value is made before it is used.
//
// A wavelet's *level* is one more than the highest of those that it is made from in this period, or
// else 1. So all halos have level 1, however the PEs' times differ, and along a chain of sums the
// level counts up:
//
//     PE                       0      1        2        3
//     the halos that it gets   1      1        1        1
//     the sum that it gets            2        3        4
//     its levels              0 1    0 1 2    0 1 3    0 1 4
//
// A PE's work falls into *stages*, one for level 0 and one for each of those. A replay goes level
// by level, and at each runs the stages that have all their wavelets. Here PEs 1 to 3 have the same
// three stages.
#pragma once

#include <span>
#include <vector>

#include "engine/forward/recipes/recipe.hpp"

namespace weft::engine::forward {

using Level = std::uint32_t;

class Levels {
 public:
  /// Uses up the receives.
  Levels(Recording& recording, const Cookbook& cookbook);

  /// By the recipe's numbers. They do not fall along a socket.
  std::span<const Level> of_receives(std::size_t pe) const {
    return {levels_.begin() + firsts_[pe], levels_.begin() + firsts_[pe + 1]};
  }
  std::span<const TicketId> tickets_of_receives(std::size_t pe) const {
    return {tickets_.begin() + firsts_[pe], tickets_.begin() + firsts_[pe + 1]};
  }

 private:
  std::vector<std::uint32_t> firsts_;  ///< Where each PE starts in the next two.
  std::vector<TicketId> tickets_;
  std::vector<Level> levels_;
};

}  // namespace weft::engine::forward
