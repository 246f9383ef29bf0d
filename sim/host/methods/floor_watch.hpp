// Tells when a relaxation has reached the floor that rounding sets to its true residual.
//
// Sweeps are cut into windows, each long enough that in exact arithmetic its highest residual would
// be well below that of the window before. Highest, since SOR's residual rises at first and swings
// later. At the floor there is only noise, so soon a window is no lower than the last. That counts
// only where the residual is so small that rounding can explain it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "host/methods/progress.hpp"

namespace weft::host {

class FloorWatch {
 public:
  explicit FloorWatch(const Problem& problem) {
    const double best_omega = optimal_omega(problem.size);
    const double omega = problem.method == Method::sor ? problem.omega.value_or(best_omega) : 1;
    // From the best omega upwards, a sweep leaves omega - 1 of the error, so this many leave a
    // fifth.
    const double swinging = 1.5 / (2 - omega);
    // Below it the residual falls steadily but slowly, and must be seen through the noise. That
    // takes about twice the side of a square field.
    const double creeping =
        omega < best_omega ? 4.5 / std::sqrt(1 - jacobi_radius(problem.size)) : 0;
    window_ = static_cast<Index>(std::clamp(std::max(swinging, creeping), 32.0, 1e15));
    // A small omega leaves larger errors unmended, and a large one piles them up.
    explicable_ = 64 / (omega * (2 - omega));
  }

  /// The most sweeps that may pass between two readings.
  Index longest_leap() const { return window_ / 2; }

  bool has_stalled(Index sweep, const Reading& reading) {
    highest_ = std::max(highest_, reading.norm);
    if (sweep < window_start_ + window_) return false;
    window_start_ = sweep;
    const double before = std::exchange(highest_before_, std::exchange(highest_, 0));
    return highest_before_ >= before && reading.norm <= explicable_ * reading.rounding;
  }

 private:
  Index window_;
  double explicable_;  ///< In units of a reading's `rounding`.
  Index window_start_ = 0;
  double highest_ = 0;
  double highest_before_ = std::numeric_limits<double>::infinity();
};

}  // namespace weft::host
