// Judges the fabric's answer to a Poisson problem by solving it again on the host.
#pragma once

#include "commands/solve/solve.hpp"
#include "commands/solve/solver_program.hpp"
#include "host/solver.hpp"

namespace weft::commands {

/// How far, as a share of the host's, a PE's residual may lie from it: the two add in different
/// orders, and the host in f64.
inline constexpr double residual_tolerance = 1e-4;

/// Fills in both answers, and adds each difference to the run's diagnostics.
void check_against_host(const host::Problem& problem, PeAnswers answers, SolveResult& solved);

}  // namespace weft::commands
