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

  double relative = 0;
  /// The relative residual that an error of one last place in every cell would leave.
  double rounding = 0;
};

/// Whether the PEs' reason for stopping is true, as far as it concerns `rtol`. `met_tol2` excuses
/// them. Where f32 could not see that the tolerance was missed, it corrects the reason to
/// `stalled`.
Difference check_rtol_claim(const host::Problem& problem, const TrueResidual& truth, bool met_tol2,
                            FabricAnswer& fabric);

/// Conjugate gradients add in another order than the host's, so they need only do about as well.
Difference check_progress(const TrueResidual& truth, const FabricAnswer& fabric,
                          const host::Solution& host);

}  // namespace weft::commands
