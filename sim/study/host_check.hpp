// Judges the fabric's answer to a Poisson problem by solving it again on the host.
#pragma once

#include "host/solver.hpp"
#include "study/solve.hpp"
#include "study/solver_program.hpp"

namespace weft::study {

/// How far, as a share of the host's, a PE's residual may lie from it: the two add in different
/// orders, and the host in f64.
inline constexpr double residual_tolerance = 1e-4;

/// Fills in both answers, and adds each difference to the run's diagnostics.
void check_against_host(const host::Problem& problem, PeAnswers answers, SolveResult& solved);

}  // namespace weft::study
