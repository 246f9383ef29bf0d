// What `tol2` and `maxit` make of a sweep's residual, on every device.
#pragma once

#include <cmath>
#include <optional>

#include "host/backend/tally.hpp"

namespace weft::host {

/// Relative. Two orders of summing a residual differ by about 1e-14.
inline constexpr double close_call = 1e-9;

inline bool is_checked(const Problem& problem, Index sweep) {
  return problem.tol2 && sweep % problem.check_every == 0;
}

/// Why the solver stops after this sweep, counted from 1, if it does.
inline std::optional<Stop> verdict(const Problem& problem, Index sweep, double residual) {
  const bool checked = is_checked(problem, sweep);
  const bool last = sweep == problem.maxit;
  if ((checked || last) && !std::isfinite(residual)) return Stop::diverged;
  if (checked && residual <= *problem.tol2) return Stop::converged;
  return last ? std::optional{Stop::maxit} : std::nullopt;
}

/// Whether the order of summing could decide on which side of tol2 the residual falls. The plain
/// loop's order then decides.
inline bool too_close_to_call(const Problem& problem, Index sweep, double residual) {
  return is_checked(problem, sweep) &&
         std::abs(residual - *problem.tol2) < close_call * *problem.tol2;
}

/// One that halts at any residual that has a verdict before `maxit`, or is too close to call.
inline Tally tally_after(const Problem& problem, Index sweeps) {
  return {.sweeps = sweeps,
          .check_every = problem.check_every,
          .has_tol2 = problem.tol2.has_value(),
          .tol2 = problem.tol2.value_or(0) * (1 + 2 * close_call)};
}

}  // namespace weft::host
