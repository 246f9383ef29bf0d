#include "commands/solve/host_check.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "commands/shared/data.hpp"
#include "commands/shared/poisson/convergence.hpp"

namespace weft::commands {
namespace {

/// Whether the solver measures the true residual, and so can tell that it has stalled.
bool measures(const host::Problem& problem) {
  return problem.rtol || !is_relaxation(problem.method);
}

std::string pe_name(const PeAnswers& answers, std::size_t pe) {
  return "PE " + to_string(Coord{answers.xs[pe % answers.xs.size()],  //
                                 answers.ys[pe / answers.xs.size()]});
}

Difference disagreement(const PeAnswers& answers, const Array& values, std::string_view symbol) {
  for (std::size_t pe = 1; pe < values.size(); ++pe) {
    if (values.at(pe) == values.at(0)) continue;
    return fmt::format("the PEs disagree: `{}` is {} on {} but {} on {}", symbol, values.at(0),
                       pe_name(answers, 0), values.at(pe), pe_name(answers, pe));
  }
  return std::nullopt;
}

Difference field_difference(const PeAnswers& answers, const host::Solution& reference) {
  const auto& expected = std::get<std::vector<float>>(reference.field);
  const Array& field = answers.field;
  if (std::memcmp(field.bytes.data(), expected.data(), field.bytes.size()) == 0) return {};
  const Difference where = difference(field, Array::of(expected, field.shape), 0);
  return fmt::format("after {} sweeps the field is not the host's: u{}", reference.sweeps,
                     where.value_or(" has a zero of the other sign"));
}

/// Squares that are too small for an f32 are lost on the fabric, and not on the host.
double allowance(const host::Problem& problem, double residual) {
  return residual_tolerance * residual +
         static_cast<double>(problem.size.cells()) * std::numeric_limits<float>::denorm_min();
}

Difference residual_difference(const host::Problem& problem, const PeAnswers& answers,
                               const host::Solution& reference) {
  if (reference.residuals.empty()) return std::nullopt;
  const double expected = reference.residuals.back();
  for (std::size_t pe = 0; pe < answers.residuals.size(); ++pe) {
    if (std::abs(answers.residuals.at(pe) - expected) <= allowance(problem, expected)) continue;
    return fmt::format("after {} sweeps the residual is {:.7g} on {}, but {:.7g} on the host",
                       reference.sweeps, answers.residuals.at(pe), pe_name(answers, pe), expected);
  }
  return std::nullopt;
}

/// Whether the PEs' reason for stopping is true, as far as it concerns `tol2` and `maxit`.
/// `residual` is that of the sweep after which they stopped.
Difference false_reason(const host::Problem& problem, double code, std::int64_t sweeps,
                        double residual) {
  const double tol2 = problem.tol2.value_or(-1);
  const double slack = allowance(problem, residual);
  if (code == static_cast<int>(StopCode::converged)) {
    if (problem.rtol || (sweeps > 0 && residual - slack <= tol2)) return std::nullopt;
    return fmt::format("the PEs claim convergence after {} sweeps, when the residual is above tol2",
                       sweeps);
  }
  if (measures(problem) && code == static_cast<int>(StopCode::stalled)) return std::nullopt;
  if (code != static_cast<int>(StopCode::maxit)) {
    return fmt::format("`stop` is {}, which is neither 1 (converged) nor 2 (maxit)", code);
  }
  if (sweeps != problem.maxit) {
    return fmt::format("the PEs claim to have reached maxit after {} sweeps of {}", sweeps,
                       problem.maxit);
  }
  if (sweeps > 0 && residual + slack < tol2 && sweeps % problem.check_every == 0) {
    return "the PEs stopped at maxit, though the residual was below tol2";
  }
  return std::nullopt;
}

/// Testing less often than the host does wastes sweeps, but the answer is right.
void warn_if_late(const host::Problem& problem, const host::Solution& host, std::int64_t sweeps,
                  RunSummary& run) {
  if (host.stop != host::Stop::converged || sweeps <= host.sweeps) return;
  const double residual = host.residuals.back();
  if (residual + allowance(problem, residual) >= problem.tol2) return;
  run.diagnostics.push_back(warning(Code{"late-stop"}, {},
                                    "the PEs did {} sweeps, but the host converged after {}",
                                    sweeps, host.sweeps));
}

/// The field is then the host's after as many sweeps, but it may be far from the host's answer.
/// `residual` is the host's after that many.
void warn_if_early(const host::Problem& problem, const host::Solution& host, std::int64_t sweeps,
                   double residual, RunSummary& run) {
  const std::string host_did =
      host.sweeps > sweeps ? "went on to " + counted(host.sweeps, "sweep") : "did not converge";
  if (residual * (1 - residual_tolerance) > problem.tol2 &&
      residual - allowance(problem, residual) <= problem.tol2) {
    run.diagnostics.push_back(
        warning(Code{"early-stop"}, {},
                "the residual underflowed in f32, so the PEs stopped after {}; the host, where it "
                "was {:.3g}, {}",
                counted(sweeps, "sweep"), residual, host_did)
            .with_note("scale u0 and f up, or ask for exactly maxit sweeps with `--tol2 -1`"));
  } else if (host.sweeps > sweeps + problem.check_every) {
    run.diagnostics.push_back(
        warning(Code{"early-stop"}, {},
                "the PEs stopped after {}, within rounding of tol2, but the host {}",
                counted(sweeps, "sweep"), host_did));
  }
}

host::Solution without_field(const host::Problem& problem, const host::Solution& solution) {
  // The fabric tests its last sweep even where that is no multiple of `check_every`.
  const bool converged_at_last = solution.stop == host::Stop::maxit && solution.sweeps > 0 &&
                                 solution.residuals.back() <= problem.tol2;
  return {.sweeps = solution.sweeps,
          .stop = converged_at_last ? host::Stop::converged : solution.stop,
          .residuals = solution.residuals,
          .relative_residual = solution.relative_residual,
          .history = solution.history,
          .seconds = solution.seconds,
          .threads = solution.threads};
}

host::Solution solve_for(host::Problem problem, std::int64_t sweeps) {
  problem.tol2.reset();
  problem.rtol.reset();
  problem.wants_history = false;
  problem.maxit = sweeps;
  return host::solve(problem);
}

host::Stop stop_of(double code, float residual) {
  if (!std::isfinite(residual)) return host::Stop::diverged;
  if (code == static_cast<int>(StopCode::converged)) return host::Stop::converged;
  return code == static_cast<int>(StopCode::stalled) ? host::Stop::stalled : host::Stop::maxit;
}

FabricAnswer first_answer(const PeAnswers& answers) {
  const auto residual = static_cast<float>(answers.residuals.at(0));
  const double sweeps = answers.sweeps.at(0);
  return {.sweeps = std::abs(sweeps) < 0x1p62 ? static_cast<std::int64_t>(sweeps) : -1,
          .stop = stop_of(answers.stops.at(0), residual),
          .residual = residual};
}

/// A solver that measures the true residual has the last word on divergence: a change may be too
/// large to square although all is well, and a field may be NaN before its first sweep.
void judge_divergence(const PeAnswers& answers, FabricAnswer& fabric) {
  const bool says_so = answers.stops.at(0) == static_cast<int>(StopCode::diverged);
  fabric.stop = says_so || !std::isfinite(fabric.relative_residual)
                    ? host::Stop::diverged
                    : stop_of(answers.stops.at(0), 0);
}

class HostCheck {
 public:
  HostCheck(const host::Problem& problem, const PeAnswers& answers, FabricAnswer& fabric,
            const TrueResidual& truth)
      : problem_(problem), answers_(answers), fabric_(fabric), truth_(truth) {}

  /// `reference` has done as many sweeps as the PEs, unless they have done an impossible number.
  std::vector<Difference> of_relaxation(const host::Solution& reference) {
    if (fabric_.sweeps != reference.sweeps) return {impossible_sweeps()};
    std::vector<Difference> found =
        of_reason(reference.residuals.empty() ? 0 : reference.residuals.back());
    found.push_back(field_difference(answers_, reference));
    if (std::isfinite(fabric_.residual))
      found.push_back(residual_difference(problem_, answers_, reference));
    return found;
  }

  std::vector<Difference> of_conjugate_gradients(const host::Solution& host) {
    if (fabric_.sweeps < 0 || fabric_.sweeps > problem_.maxit) return {impossible_sweeps()};
    // Where the host went on, its own step says whether theirs was short. The two differ a little.
    const bool is_doubted =
        fabric_.sweeps > 0 && went_on(fabric_, host) && !truth_.is_down_to_rounding();
    std::vector<Difference> found = of_reason(
        is_doubted ? std::max<double>(fabric_.residual, host.residuals[fabric_.sweeps - 1] / 4)
                   : fabric_.residual);
    found.push_back(check_progress(truth_, fabric_, host));
    return found;
  }

 private:
  Difference impossible_sweeps() const {
    return fmt::format("`sweeps` is {}, though maxit is {}", fabric_.sweeps, problem_.maxit);
  }

  std::vector<Difference> of_reason(double residual) {
    const bool met_tol2 =
        fabric_.sweeps > 0 && residual - allowance(problem_, residual) <= problem_.tol2;
    fabric_.stop = corrected_stop(problem_, truth_, met_tol2, fabric_.stop);
    return {
        disagreement(answers_, answers_.sweeps, "sweeps"),
        disagreement(answers_, answers_.stops, "stop"),
        false_reason(problem_, answers_.stops.at(0), fabric_.sweeps, residual),
        measures(problem_) ? check_rtol_claim(problem_, truth_, met_tol2, fabric_) : std::nullopt};
  }

  const host::Problem& problem_;
  const PeAnswers& answers_;
  FabricAnswer& fabric_;
  const TrueResidual& truth_;
};

Diagnostic divergence_of(const FabricAnswer& fabric) {
  const double shown = std::isfinite(fabric.residual) ? fabric.relative_residual : fabric.residual;
  return error(Code{"diverged"}, {}, "the residual is {} after {} sweeps", shown, fabric.sweeps)
      .with_note("look for a NaN, an infinity or a value too large to square in u0 and f");
}

}  // namespace

void check_against_host(const host::Problem& problem, PeAnswers answers, SolveResult& solved) {
  FabricAnswer fabric = first_answer(answers);
  const TrueResidual truth(problem, answers.field);
  fabric.relative_residual = truth.relative;
  const bool relaxes = is_relaxation(problem.method);
  if (measures(problem)) judge_divergence(answers, fabric);
  const bool diverged = fabric.stop == host::Stop::diverged;
  host::Solution reference = host::solve(problem);
  host::Solution host = without_field(problem, reference);
  if (relaxes && !diverged && fabric.sweeps != host.sweeps && fabric.sweeps >= 0 &&
      fabric.sweeps <= problem.maxit) {
    reference = {};  // Frees its field first.
    reference = solve_for(problem, fabric.sweeps);
  }
  if (reference.stop == host::Stop::interrupted) {
    solved.run.status = Status::interrupted;
    return;
  }

  HostCheck check(problem, answers, fabric, truth);
  if (diverged) {
    solved.run.add_difference(divergence_of(fabric));
  } else {
    fabric.matches_host = true;
    for (const Difference& found :
         relaxes ? check.of_relaxation(reference) : check.of_conjugate_gradients(host)) {
      if (!found) continue;
      fabric.matches_host = false;
      solved.run.add_difference(error(Code{"host-mismatch"}, {}, *found));
    }
  }
  if (fabric.matches_host && relaxes && !problem.rtol) {
    warn_if_late(problem, host, fabric.sweeps, solved.run);
    if (fabric.stop == host::Stop::converged)
      warn_if_early(problem, host, fabric.sweeps, reference.residuals.back(), solved.run);
  }
  if (fabric.matches_host && !relaxes && !problem.rtol && fabric.stop == host::Stop::converged &&
      went_on(fabric, host))
    warn_if_early(problem, host, fabric.sweeps, host.residuals[fabric.sweeps - 1], solved.run);
  if (auto remark = remark_on_rtol(problem, fabric.stop, fabric.sweeps, truth.relative);
      remark && fabric.matches_host)
    solved.run.diagnostics.push_back(std::move(*remark));
  fabric.field = std::move(answers.field);
  solved.fabric = std::move(fabric);
  solved.host = std::move(host);
}

}  // namespace weft::commands
