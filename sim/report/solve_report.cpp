#include "report/solve_report.hpp"

#include <fmt/core.h>

#include "report/text.hpp"

namespace weft::report {
namespace {

using Object = Json::Object;

std::string problem_text(const study::SolveResult& solved) {
  const auto [grid, block] = std::pair(solved.grid, solved.block);
  return fmt::format("Poisson problem of {}x{} points, on a {}x{} grid of PEs with {}x{} each.\n\n",
                     std::int64_t{grid.columns} * block.columns,
                     std::int64_t{grid.rows} * block.rows, grid.columns, grid.rows, block.columns,
                     block.rows);
}

std::string_view stop_words(host::Stop stop) {
  return stop == host::Stop::maxit ? "stopped at maxit" : to_string(stop);
}

std::string verdict_words(const study::FabricAnswer& fabric) {
  if (fabric.stop == host::Stop::diverged) return "not compared";
  return fabric.matches_host ? "agrees bit for bit" : "DOES NOT AGREE";
}

std::string method_text(const study::SolveResult& solved) {
  const std::string name(to_string(solved.method));
  return solved.omega ? fmt::format("{}, with omega {}", name, *solved.omega) : name;
}

std::string answer_text(const study::SolveResult& solved, const study::FabricAnswer& fabric) {
  return table("<<",
               {{"method", method_text(solved)},
                {"sweeps", fmt::format("{}, {}", grouped(fabric.sweeps), stop_words(fabric.stop))},
                {"residual", fabric.sweeps == 0 ? "none" : fmt::format("{:.6g}", fabric.residual)},
                {"host solver", verdict_words(fabric)}});
}

std::string times_text(const study::SolveResult& solved, const study::FabricAnswer& fabric,
                       const study::HostAnswer& host) {
  const auto points = static_cast<double>(solved.grid.area() * solved.block.area());
  const auto row = [points](std::string name, std::int64_t sweeps, double seconds) {
    return Row{std::move(name), duration(seconds),
               seconds > 0 ? magnitude(points * static_cast<double>(sweeps) / seconds) : "-"};
  };
  return table("<>>", {{"", "time", "point updates a second"},
                       row(fmt::format("fabric, modelled at {} MHz", solved.run.program.clock_mhz),
                           fabric.sweeps, modelled_seconds(solved.run)),
                       row("host, measured on " + counted(host.threads, "thread"), host.sweeps,
                           host.seconds)});
}

Json extent_json(study::Extent extent) {
  return Object{{"width", extent.columns}, {"height", extent.rows}};
}

}  // namespace

Report solve_report(const study::SolveResult& solved) {
  Report report{.text = prints_text(solved.run) + problem_text(solved),
                .json = run_json(solved.run),
                .diagnostics = solved.run.diagnostics};
  if (!solved.fabric || !solved.host) {
    report.text += run_text(solved.run);
    return report;
  }
  const study::FabricAnswer& fabric = *solved.fabric;
  const study::HostAnswer& host = *solved.host;
  report.text += answer_text(solved, fabric) + '\n' + run_text(solved.run) + '\n' +
                 times_text(solved, fabric, host);
  Json solve = Object{{"grid", extent_json(solved.grid)},   {"block", extent_json(solved.block)},
                      {"method", to_string(solved.method)}, {"sweeps", fabric.sweeps},
                      {"stop", to_string(fabric.stop)},     {"residual", fabric.residual},
                      {"matches_host", fabric.matches_host}};
  if (solved.omega) solve.add("omega", *solved.omega);
  report.json.add("solve", std::move(solve));
  report.json.add("host", Object{{"sweeps", host.sweeps},
                                 {"stop", to_string(host.stop)},
                                 {"residuals", list_of(host.residuals)},
                                 {"seconds", host.seconds}});
  return report;
}

}  // namespace weft::report
