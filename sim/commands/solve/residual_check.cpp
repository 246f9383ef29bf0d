#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text/counting.hpp"
#include "commands/solve/host_check.hpp"

namespace weft::commands {

TrueResidual::TrueResidual(const host::Problem& problem, const Array& field) {
  using Limits = std::numeric_limits<float>;
  const host::Problem at_end{.size = problem.size,
                             .start = field.values<float>(),
                             .source = problem.source,
                             .threads = problem.threads};
  const double start = host::starting_residual(problem);
  const double end = host::starting_residual(at_end);
  relative = end == 0 ? 0 : end / start;
  double squares = 0;
  for (const double cell : std::get<std::vector<float>>(at_end.start))
    squares += std::pow(Limits::epsilon() * std::abs(cell) + Limits::denorm_min(), 2);
  rounding = start == 0 ? 0 : std::sqrt(squares) / start;
}

Difference check_rtol_claim(const host::Problem& problem, const TrueResidual& truth, bool met_tol2,
                            FabricAnswer& fabric) {
  const double rtol = problem.rtol.value_or(-1);
  const bool is_met = truth.relative <= rtol * (1 + residual_tolerance);
  if (fabric.stop == host::Stop::stalled) {
    if (is_met) fabric.stop = host::Stop::converged;
    if (problem.rtol &&
        truth.relative <= host::stall_rule(problem).last_places * 2 * truth.rounding + rtol)
      return std::nullopt;
    return fmt::format(
        "the PEs claim to have stalled at a relative residual of {:.3g}, which rounding does not "
        "explain",
        truth.relative);
  }
  if (fabric.stop != host::Stop::converged || is_met || met_tol2) return std::nullopt;
  if (problem.rtol && truth.relative <= rtol + 4 * truth.rounding) {
    fabric.stop = host::Stop::stalled;
    return std::nullopt;
  }
  return fmt::format(
      "the PEs claim convergence after {}, when no tolerance is met: the relative residual is "
      "{:.3g}",
      counted(fabric.sweeps, "sweep"), truth.relative);
}

Difference check_progress(const TrueResidual& truth, const FabricAnswer& fabric,
                          const host::Solution& host) {
  // The residual does not fall at every step, so the host's is the highest of its last fifth.
  const std::int64_t from = std::min(fabric.sweeps, host.sweeps) * 4 / 5 - 1;
  double expected = host.relative_residual;
  for (const auto& [sweep, relative] : host.history) {
    if (sweep >= from && sweep <= fabric.sweeps) expected = std::max(expected, relative);
  }
  if (truth.relative <= 2 * expected + 16 * truth.rounding) return std::nullopt;
  return fmt::format("after {} the relative residual is {:.3g}, but at most {:.3g} on the host",
                     counted(fabric.sweeps, "sweep"), truth.relative, expected);
}

}  // namespace weft::commands
