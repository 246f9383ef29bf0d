// Judges the fabric's answer to a Poisson problem by solving it again on the host.
#pragma once

#include "commands/solve/solver_program.hpp"

namespace weft::commands {

/// How far, as a share of the host's, a PE's residual may lie from it: the two add in different
/// orders, and the host in f64.
inline constexpr double residual_tolerance = 1e-4;

/// Fills in both answers, and adds each difference to the run's diagnostics.
void check_against_host(const host::Problem& problem, PeAnswers answers, SolveResult& solved);

/// What is wrong, if something is.
using Difference = std::optional<std::string>;

// residual_check.cpp: the checks that go by the true residual of the PEs' field.

struct TrueResidual {
  TrueResidual(const host::Problem& problem, const Array& field);

  /// Whether rounding explains all of the relative residual that lies `above` this.
  bool is_down_to_rounding(double above = 0) const;

  double relative = 0;
  /// The relative residual that an error of one last place in every cell would leave.
  double rounding = 0;
};

/// `stalled` for `converged` where f32 could not see that `rtol` was missed, and the other way
/// round.
host::Stop corrected_stop(const host::Problem& problem, const TrueResidual& truth, bool met_tol2,
                          host::Stop claimed);

/// Whether the PEs' reason for stopping is true, as far as it concerns the true residual.
/// `met_tol2` excuses them.
Difference check_rtol_claim(const host::Problem& problem, const TrueResidual& truth, bool met_tol2,
                            const FabricAnswer& fabric);

/// Whether the host's conjugate gradients took so many more iterations that the order of adding
/// does not explain it, and gained by them.
bool went_on(const FabricAnswer& fabric, const host::Solution& host);

/// Conjugate gradients add in another order than the host's, so they need only do about as well.
Difference check_progress(const TrueResidual& truth, const FabricAnswer& fabric,
                          const host::Solution& host);

}  // namespace weft::commands
