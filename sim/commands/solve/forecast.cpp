#include "commands/solve/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/counting.hpp"
#include "commands/shared/poisson/convergence.hpp"

namespace weft::commands {

Forecast::Forecast(const host::Problem& problem) : problem_(problem) {
  constexpr std::int64_t long_solve = 1000;
  const std::int64_t most_updates = is_relaxation(problem.method) ? 4'000'000'000 : 1'000'000'000;
  if (!problem.rtol && (problem.maxit <= long_solve || problem.tol2 < 0)) return;
  host::Problem trial = problem;
  trial.maxit =
      std::min(problem.maxit, most_updates / std::max<std::int64_t>(problem.size.cells(), 1000));
  trial.wants_history = true;
  solution_ = host::solve(trial);
  if (solution_->stop == host::Stop::maxit && !problem.rtol && is_relaxation(problem.method)) {
    trial.rtol = 0;  // Only with one does a relaxation notice a stall.
    solution_ = host::solve(trial);
  }
  solution_->field = {};
}

std::optional<std::string> Forecast::advice() const {
  if (!solution_ || solution_->sweeps < 2) return std::nullopt;
  const std::string sweeps = counted(solution_->sweeps, "sweep");
  const double relative = solution_->relative_residual;
  switch (solution_->stop) {
    case host::Stop::converged:
      return fmt::format("Expect about {}: the host then has a relative residual of {:.2g}.",
                         sweeps, relative);
    case host::Stop::stalled:
      return fmt::format(
          "The tolerance is below what f32 can reach: on the host, {} stops gaining after {}, at a "
          "relative residual of {:.2g}. {}",
          to_string(problem_.method), sweeps, relative,
          problem_.rtol || !is_relaxation(problem_.method)
              ? "The PEs will stop when they stall."
              : "With --rtol, the PEs would stop when they stall.");
    case host::Stop::maxit:
      return fmt::format("Expect {}{}, after which the host's relative residual is still {:.2g}.",
                         solution_->sweeps < problem_.maxit ? "more than " : "all ", sweeps,
                         relative);
    case host::Stop::diverged:
    case host::Stop::interrupted: break;
  }
  return std::nullopt;
}

std::string Forecast::progress(std::int64_t sweeps) const {
  if (!solution_ || sweeps > solution_->sweeps) return "sweep " + grouped(sweeps);
  const auto later =
      std::ranges::upper_bound(solution_->history, sweeps, {}, &host::Measurement::sweep);
  return progress_text(sweeps, true, later[-1].relative_residual);
}

}  // namespace weft::commands
