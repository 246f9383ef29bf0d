#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "commands/shared/data.hpp"
#include "commands/solve/solver_program.hpp"

namespace weft::commands {
namespace {

using Difference = std::optional<std::string>;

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

/// Whether the PEs' reason for stopping is true of the sweep after which they stopped.
Difference false_reason(const host::Problem& problem, double code,
                        const host::Solution& reference) {
  const double tol2 = problem.tol2.value_or(0);
  const bool swept = !reference.residuals.empty();
  const double residual = swept ? reference.residuals.back() : 0;
  const double slack = allowance(problem, residual);
  if (code == static_cast<int>(StopCode::converged)) {
    if (swept && residual - slack <= tol2) return std::nullopt;
    return fmt::format("the PEs claim convergence after {} sweeps, when the residual is above tol2",
                       reference.sweeps);
  }
  if (code != static_cast<int>(StopCode::maxit)) {
    return fmt::format("`stop` is {}, which is neither 1 (converged) nor 2 (maxit)", code);
  }
  if (reference.sweeps != problem.maxit) {
    return fmt::format("the PEs claim to have reached maxit after {} sweeps of {}",
                       reference.sweeps, problem.maxit);
  }
  if (swept && residual + slack < tol2 && reference.sweeps % problem.check_every == 0) {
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
  if (residual * (1 - residual_tolerance) > problem.tol2) {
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
          .seconds = solution.seconds,
          .threads = solution.threads};
}

host::Solution solve_for(host::Problem problem, std::int64_t sweeps) {
  problem.tol2.reset();
  problem.maxit = sweeps;
  return host::solve(problem);
}

FabricAnswer first_answer(const PeAnswers& answers) {
  const auto residual = static_cast<float>(answers.residuals.at(0));
  const bool converged = answers.stops.at(0) == static_cast<int>(StopCode::converged);
  const double sweeps = answers.sweeps.at(0);
  return {.sweeps = std::abs(sweeps) < 0x1p62 ? static_cast<std::int64_t>(sweeps) : -1,
          .stop = !std::isfinite(residual) ? host::Stop::diverged
                  : converged              ? host::Stop::converged
                                           : host::Stop::maxit,
          .residual = residual};
}

std::vector<Difference> differences(const host::Problem& problem, const PeAnswers& answers,
                                    std::int64_t sweeps, const host::Solution& reference) {
  if (sweeps != reference.sweeps) {
    return {fmt::format("`sweeps` is {}, though maxit is {}", sweeps, problem.maxit)};
  }
  return {disagreement(answers, answers.sweeps, "sweeps"),
          disagreement(answers, answers.stops, "stop"),
          false_reason(problem, answers.stops.at(0), reference),
          field_difference(answers, reference), residual_difference(problem, answers, reference)};
}

}  // namespace

void check_against_host(const host::Problem& problem, PeAnswers answers, SolveResult& solved) {
  FabricAnswer fabric = first_answer(answers);
  const bool diverged = fabric.stop == host::Stop::diverged;
  host::Solution reference = host::solve(problem);
  host::Solution host = without_field(problem, reference);
  if (!diverged && fabric.sweeps != host.sweeps && fabric.sweeps >= 0 &&
      fabric.sweeps <= problem.maxit) {
    reference = {};  // Frees its field first.
    reference = solve_for(problem, fabric.sweeps);
  }
  if (reference.stop == host::Stop::interrupted) {
    solved.run.status = Status::interrupted;
    return;
  }

  if (diverged) {
    solved.run.add_difference(
        error(Code{"diverged"}, {}, "the residual is {} after {} sweeps", fabric.residual,
              fabric.sweeps)
            .with_note("look for a NaN, an infinity or a value too large to square in u0 and f"));
  } else {
    fabric.matches_host = true;
    for (const Difference& found : differences(problem, answers, fabric.sweeps, reference)) {
      if (!found) continue;
      fabric.matches_host = false;
      solved.run.add_difference(error(Code{"host-mismatch"}, {}, *found));
    }
    if (fabric.matches_host) warn_if_late(problem, host, fabric.sweeps, solved.run);
    if (fabric.matches_host && fabric.stop == host::Stop::converged)
      warn_if_early(problem, host, fabric.sweeps, reference.residuals.back(), solved.run);
  }
  fabric.field = std::move(answers.field);
  solved.fabric = std::move(fabric);
  solved.host = std::move(host);
}

}  // namespace weft::commands
