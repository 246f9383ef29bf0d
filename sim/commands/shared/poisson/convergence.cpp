#include "commands/shared/poisson/convergence.hpp"

#include <fmt/core.h>

#include "base/text/counting.hpp"

namespace weft::commands {

std::string progress_text(std::int64_t sweeps, bool is_relative, double residual) {
  return fmt::format("sweep {}, {}residual {:.3g}", grouped(sweeps), is_relative ? "relative " : "",
                     residual);
}

std::optional<Diagnostic> remark_on_rtol(const host::Problem& problem, host::Stop stop,
                                         std::int64_t sweeps, double relative_residual) {
  if (stop == host::Stop::stalled) {
    Diagnostic said = warning(
        Code{"stalled"}, {}, "rounding in {} keeps the relative residual of {} near {:.2g}, {}",
        to_string(problem.precision), to_string(problem.method), relative_residual,
        problem.rtol ? fmt::format("above the rtol of {:g}", *problem.rtol)
                     : "so it stopped before tol2 was met");
    if (is_relaxation(problem.method)) said.notes.push_back({"--method cg loses less to rounding"});
    if (problem.precision == host::Precision::f32)
      said.notes.push_back({"`weft host --precision f64` has nine more digits"});
    return said;
  }
  if (stop != host::Stop::converged || !problem.tol2 || !problem.rtol ||
      relative_residual <= *problem.rtol)
    return std::nullopt;
  return warning(Code{"early-stop"}, {},
                 "tol2 was met at sweep {}, but the relative residual is {:.3g}, above the rtol of "
                 "{:g}",
                 sweeps, relative_residual, *problem.rtol)
      .with_note("leave out --tol2 to go on until rtol is met");
}

}  // namespace weft::commands
