#include <fmt/core.h>

#include <cmath>

#include "base/computer.hpp"
#include "commands/host/host_solve.hpp"
#include "commands/shared/poisson/poisson_options.hpp"

namespace weft::commands {
namespace {

double omega_of(const host::Problem& problem) {
  return problem.omega.value_or(host::optimal_omega(problem.size));
}

std::string_view loop_text(const host::Problem& problem) {
  if (!is_relaxation(problem.method)) return "";
  return uses_plain_loop(problem) ? ", in the plain loop" : ", blocked in time";
}

std::string problem_text(const host::Problem& problem) {
  const bool relaxed = problem.method == host::Method::sor;
  return fmt::format("Poisson problem of {} points in {}, by {}{}{}.\n\n", to_string(problem.size),
                     to_string(problem.precision), to_string(problem.method),
                     relaxed ? fmt::format(" with omega {:.6g}", omega_of(problem)) : "",
                     loop_text(problem));
}

double updates_per_second(const HostResult& result) {
  return static_cast<double>(result.problem.size.cells()) *
         static_cast<double>(result.solution.sweeps) / result.solution.seconds;
}

std::vector<Figure> figures_of(const HostResult& result) {
  const host::Solution& solution = result.solution;
  const Figure::Value none;
  const double rate = updates_per_second(result);
  std::vector<Figure> figures =
      solver_figures(solution.sweeps, to_string(solution.stop),
                     solution.residuals.empty() ? none : solution.residuals.back());
  figures.insert(figures.begin(),
                 {{"seconds", "Wall time (seconds)", solution.seconds, Figure::Kind::wall_time},
                  {"updates_per_second", "Point updates a second",
                   std::isfinite(rate) ? rate : none, Figure::Kind::wall_time}});
  const double relative = solution.relative_residual;
  figures.push_back(
      {"relative_residual", "Relative residual", std::isfinite(relative) ? relative : none});
  return figures;
}

std::string answer_text(const HostResult& result) {
  const host::Solution& solution = result.solution;
  const bool at_maxit = solution.stop == host::Stop::maxit;
  std::vector<Row> rows{
      {"sweeps", fmt::format("{}, {}{}", grouped(solution.sweeps), at_maxit ? "stopped at " : "",
                             to_string(solution.stop))}};
  if (std::isfinite(solution.relative_residual)) {
    rows.push_back({"relative residual", fmt::format("{:.6g}", solution.relative_residual)});
  }
  if (solution.sweeps == 0) return table("<<", rows);
  rows.push_back({"residual", fmt::format("{:.6g}", solution.residuals.back())});
  rows.push_back(
      {"time", fmt::format("{}, measured on {} with {}", duration(solution.seconds),
                           counted(solution.threads, "thread"), host::vector_instruction_set())});
  rows.push_back({"point updates a second", magnitude(updates_per_second(result))});
  return table("<<", rows);
}

Json host_json(const HostResult& result) {
  const host::Problem& problem = result.problem;
  const host::Solution& solution = result.solution;
  Json json{{"size", size_json(problem.size)},
            {"method", to_string(problem.method)},
            {"precision", to_string(problem.precision)},
            {"plain", problem.plain}};
  if (problem.method == host::Method::sor) json["omega"] = omega_of(problem);
  json["sweeps"] = solution.sweeps;
  json["stop"] = to_string(solution.stop);
  json["residuals"] = solution.residuals;
  json["relative_residual"] = solution.relative_residual;
  json["seconds"] = solution.seconds;
  return json;
}

}  // namespace

Json size_json(const host::Size& size) {
  Json json{{"width", size.columns}, {"height", size.rows}};
  if (size.planes) json["depth"] = *size.planes;
  return json;
}

Report host_report(const HostResult& result) {
  const Status status =
      result.solution.stop == host::Stop::interrupted ? Status::interrupted : Status::finished;
  Report report{.text = problem_text(result.problem) + answer_text(result),
                .json = json_heading(to_string(status)),
                .diagnostics = result.diagnostics,
                .status = status,
                .made_on = this_processor().name,
                .figures = figures_of(result)};
  report.json["host"] = host_json(result);
  return report;
}

}  // namespace weft::commands
