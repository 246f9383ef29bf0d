#include "report/host_report.hpp"

#include <fmt/core.h>

#include "report/text.hpp"

namespace weft::report {
namespace {

using Object = Json::Object;

double omega_of(const host::Problem& problem) {
  return problem.omega.value_or(host::optimal_omega(problem.size));
}

std::string problem_text(const host::Problem& problem) {
  const bool relaxed = problem.method == host::Method::sor;
  return fmt::format("Poisson problem of {} points in {}, by {}{}, {}.\n\n",
                     to_string(problem.size), to_string(problem.precision),
                     to_string(problem.method),
                     relaxed ? fmt::format(" with omega {:.6g}", omega_of(problem)) : "",
                     problem.plain ? "in the plain loop" : "blocked in time");
}

std::string answer_text(const study::HostResult& result) {
  const host::Solution& solution = result.solution;
  const bool at_maxit = solution.stop == host::Stop::maxit;
  std::vector<Row> rows{
      {"sweeps", fmt::format("{}, {}{}", grouped(solution.sweeps), at_maxit ? "stopped at " : "",
                             to_string(solution.stop))}};
  if (solution.sweeps == 0) return table("<<", rows);
  const double updates =
      static_cast<double>(result.problem.size.cells()) * static_cast<double>(solution.sweeps);
  rows.push_back({"residual", fmt::format("{:.6g}", solution.residuals.back())});
  rows.push_back(
      {"time", fmt::format("{}, measured on {} with {}", duration(solution.seconds),
                           counted(solution.threads, "thread"), host::vector_instruction_set())});
  rows.push_back({"point updates a second", magnitude(updates / solution.seconds)});
  return table("<<", rows);
}

Json host_json(const study::HostResult& result) {
  const host::Problem& problem = result.problem;
  const host::Solution& solution = result.solution;
  Json json = Object{{"size", size_json(problem.size)},
                     {"method", to_string(problem.method)},
                     {"precision", to_string(problem.precision)},
                     {"plain", problem.plain}};
  if (problem.method == host::Method::sor) json.add("omega", omega_of(problem));
  json.add("sweeps", solution.sweeps);
  json.add("stop", to_string(solution.stop));
  json.add("residuals", list_of(solution.residuals));
  json.add("seconds", solution.seconds);
  return json;
}

}  // namespace

Json size_json(const host::Size& size) {
  Json json = Object{{"width", size.columns}, {"height", size.rows}};
  if (size.planes) json.add("depth", *size.planes);
  return json;
}

Report host_report(const study::HostResult& result) {
  const bool interrupted = result.solution.stop == host::Stop::interrupted;
  Report report{.text = problem_text(result.problem) + answer_text(result),
                .json = json_heading(interrupted ? "interrupted" : "finished"),
                .diagnostics = result.diagnostics};
  report.json.add("host", host_json(result));
  return report;
}

}  // namespace weft::report
