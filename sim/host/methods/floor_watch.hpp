// Tells when a relaxation has reached the floor that rounding sets to its true residual.
//
// Sweeps are cut into windows, each long enough that in exact arithmetic its highest residual would
// be well below that of the window before. Highest, since SOR's residual rises at first and swings
// later. At the floor there is only noise, so soon a window is no lower than the last. That counts
// only where the residual is so small that rounding can explain it.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "host/methods/progress.hpp"

namespace weft::host {

class FloorWatch {
 public:
  explicit FloorWatch(const Problem& problem) : rule_(stall_rule(problem)) {}

  /// The most sweeps that may pass between two readings.
  Index longest_leap() const { return rule_.window / 2; }

  bool has_stalled(Index sweep, const Reading& reading) {
    highest_ = std::max(highest_, reading.norm);
    if (sweep < window_start_ + rule_.window) return false;
    window_start_ = sweep;
    const double before = std::exchange(highest_before_, std::exchange(highest_, 0));
    return highest_before_ >= before && reading.norm <= rule_.last_places * reading.rounding;
  }

 private:
  StallRule rule_;
  Index window_start_ = 0;
  double highest_ = 0;
  double highest_before_ = std::numeric_limits<double>::infinity();
};

}  // namespace weft::host
