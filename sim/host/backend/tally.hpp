// The numbers that one pass over the field leaves for the next.
//
// A pass that finds something for the method to decide sets `halted`, and the rest of its batch
// then does nothing.
#pragma once

#include <array>
#include <limits>
#include <optional>

#include "host/field/layout.hpp"

namespace weft::host {

template <std::size_t count>
using Sums = std::array<double, count>;

constexpr bool is_finite_and_above(double value, double bound) {
  return value > bound && value <= std::numeric_limits<double>::max();
}

/// Those of conjugate gradients, by their usual names.
struct Coefficients {
  double alpha = 0;  ///< The length of the step along p.
  double beta = 0;   ///< How much of the last p is in the next.
};

struct Tally {
  bool halted = false;
  Index sweeps = 0;  ///< Since the start of the solve.
  Index check_every = 1;
  bool has_tol2 = false;
  double tol2 = 0;  ///< A tested residual that is no more than this halts the batch.

  Sums<2> sums{};  ///< What a measurement found; or the residual so far, within a sweep.

  // Conjugate gradients.
  Coefficients coefficients;
  double gamma = 0;         ///< r . r
  double review_gamma = 0;  ///< A gamma that is no more than this halts the batch.
  double target_gamma = 0;  ///< Likewise, but only after a tested sweep.
  bool broke_down = false;
  std::optional<double> residual;  ///< Of the iteration, once it has ended.

  constexpr void end_iteration(double change, double next_gamma) {
    coefficients.beta = gamma == 0 ? 0 : next_gamma / gamma;
    gamma = next_gamma;
    residual = change;
    ++sweeps;
    if (has_tol2 && is_tested() && !is_finite_and_above(change, tol2)) halted = true;
    if (!is_finite_and_above(gamma, review_gamma)) halted = true;
    if (is_tested() && gamma <= target_gamma) halted = true;
  }

  /// `curvature` is p . A p, which only rounding can keep from being positive, unless r is zero.
  constexpr void choose_step(double curvature) {
    const bool sound = is_finite_and_above(curvature, 0);
    coefficients.alpha = sound ? gamma / curvature : 0;
    if (!sound && gamma != 0) halted = broke_down = true;
  }

  constexpr bool is_tested() const { return sweeps % check_every == 0; }
};

}  // namespace weft::host
