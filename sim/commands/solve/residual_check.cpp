#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text/counting.hpp"
#include "commands/solve/host_check.hpp"

namespace weft::commands {
namespace {

bool meets_rtol(const host::Problem& problem, const TrueResidual& truth) {
  return problem.rtol && truth.relative <= *problem.rtol * (1 + residual_tolerance);
}

}  // namespace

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
  // The PEs scale the residual so that it starts near 1. They cannot see one whose squares
  // underflow.
  const double unseen = std::sqrt(Limits::denorm_min() * static_cast<double>(problem.size.cells()));
  rounding = start == 0 ? 0 : std::sqrt(squares) / start + unseen;
}

// An error of one last place in u is up to 8 in A u. This allows for two.
bool TrueResidual::is_down_to_rounding(double above) const {
  return relative <= above + 16 * rounding;
}

host::Stop corrected_stop(const host::Problem& problem, const TrueResidual& truth, bool met_tol2,
                          host::Stop claimed) {
  if (!problem.rtol) return claimed;
  const bool is_met = meets_rtol(problem, truth);
  if (claimed == host::Stop::stalled && is_met) return host::Stop::converged;
  // The PEs' own measure, in f32, is good to a few last places.
  const bool is_near = truth.relative <= *problem.rtol + 4 * truth.rounding;
  if (claimed == host::Stop::converged && !is_met && !met_tol2 && is_near)
    return host::Stop::stalled;
  return claimed;
}

Difference check_rtol_claim(const host::Problem& problem, const TrueResidual& truth, bool met_tol2,
                            const FabricAnswer& fabric) {
  if (fabric.stop == host::Stop::stalled) {
    // Twice the PEs' own limit, since they measure in f32.
    const double floor = 2 * host::stall_rule(problem).last_places * truth.rounding;
    if (truth.relative <= floor + problem.rtol.value_or(0)) return std::nullopt;
    return fmt::format(
        "the PEs claim to have stalled at a relative residual of {:.3g}, which rounding does not "
        "explain",
        truth.relative);
  }
  if (!problem.rtol || fabric.stop != host::Stop::converged || met_tol2 ||
      meets_rtol(problem, truth))
    return std::nullopt;
  return fmt::format(
      "the PEs claim convergence after {}, when no tolerance is met: the relative residual is "
      "{:.3g}",
      counted(fabric.sweeps, "sweep"), truth.relative);
}

bool went_on(const FabricAnswer& fabric, const host::Solution& host) {
  return host.sweeps > fabric.sweeps * 5 / 4 + 1 &&
         fabric.relative_residual > 16 * host.relative_residual;
}

Difference check_progress(const TrueResidual& truth, const FabricAnswer& fabric,
                          const host::Solution& host) {
  // The residual does not fall at every step, so the host's is the highest of its last fifth.
  const std::int64_t shared = std::min(fabric.sweeps, host.sweeps);
  const std::int64_t from = shared - shared / 5;
  double expected = host.relative_residual;
  for (const auto& [sweep, relative] : host.history) {
    if (sweep >= from && sweep <= fabric.sweeps) expected = std::max(expected, relative);
  }
  // Until a restart, the field also bears the rounding of its start.
  const double of_start = 16 * std::numeric_limits<float>::epsilon();
  if (truth.is_down_to_rounding(2 * expected + of_start)) return std::nullopt;
  return fmt::format("after {} the relative residual is {:.3g}, but at most {:.3g} on the host",
                     counted(fabric.sweeps, "sweep"), truth.relative, expected);
}

}  // namespace weft::commands
