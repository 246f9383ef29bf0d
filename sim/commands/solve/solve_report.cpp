#include <fmt/core.h>

#include <cmath>

#include "commands/shared/poisson/poisson_options.hpp"
#include "commands/shared/run_report.hpp"
#include "commands/solve/host_check.hpp"

namespace weft::commands {
namespace {

std::string problem_text(const SolveResult& solved) {
  const auto [grid, block] = std::pair(solved.grid, solved.block);
  return fmt::format("Poisson problem of {}x{} points, on a {}x{} grid of PEs with {}x{} each.\n\n",
                     solved.size().columns, solved.size().rows, grid.columns, grid.rows,
                     block.columns, block.rows);
}

std::string_view stop_words(host::Stop stop) {
  return stop == host::Stop::maxit ? "stopped at maxit" : to_string(stop);
}

std::string verdict_words(host::Method method, const FabricAnswer& fabric,
                          const host::Solution& host) {
  if (fabric.stop == host::Stop::diverged) return "not compared";
  if (!fabric.matches_host) return "DOES NOT AGREE";
  if (!is_relaxation(method)) {
    return fmt::format("{} {:.3g} after {}",
                       went_on(fabric, host) ? "WENT ON to" : "does about as well:",
                       host.relative_residual, counted(host.sweeps, "sweep"));
  }
  if (host.sweeps <= fabric.sweeps || fabric.stop == host::Stop::stalled)
    return "agrees bit for bit";
  return fmt::format("has the same field after {}, but WENT ON to {}",
                     counted(fabric.sweeps, "sweep"), grouped(host.sweeps));
}

std::string method_text(const SolveResult& solved) {
  const std::string name(to_string(solved.method));
  return solved.omega ? fmt::format("{}, with omega {}", name, *solved.omega) : name;
}

std::string answer_text(const SolveResult& solved, const FabricAnswer& fabric,
                        const host::Solution& host) {
  return table("<<",
               {{"method", method_text(solved)},
                {"sweeps", fmt::format("{}, {}", grouped(fabric.sweeps), stop_words(fabric.stop))},
                {"residual", fabric.sweeps == 0 ? "none" : fmt::format("{:.6g}", fabric.residual)},
                {"relative residual", fmt::format("{:.6g}", fabric.relative_residual)},
                {"host solver", verdict_words(solved.method, fabric, host)}});
}

std::string times_text(const SolveResult& solved, const FabricAnswer& fabric,
                       const host::Solution& host) {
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

Json extent_json(Extent extent) { return Json{{"width", extent.columns}, {"height", extent.rows}}; }

std::vector<Figure> figures_of(const SolveResult& solved) {
  const FabricAnswer none;
  const FabricAnswer& fabric = solved.fabric ? *solved.fabric : none;
  std::vector<Figure> figures =
      solver_figures(fabric.sweeps, to_string(fabric.stop), double{fabric.residual});
  figures.push_back({"matches_host", "matches_host", fabric.matches_host, Figure::Kind::detail});
  const double relative = fabric.relative_residual;
  figures.push_back({"relative_residual", "Relative residual",
                     std::isfinite(relative) ? Figure::Value(relative) : std::monostate{},
                     Figure::Kind::detail});
  if (!solved.fabric) {
    for (Figure& figure : figures) figure.value = {};
  }
  Figure each{"cycles_per_sweep", "Time for a sweep (cycles)"};
  if (fabric.sweeps != 0)
    each.value = static_cast<double>(solved.run.cycles) / static_cast<double>(fabric.sweeps);
  figures.insert(figures.begin(), {cycles_figure(solved.run.cycles), each});
  return figures;
}

}  // namespace

Report solve_report(const SolveResult& solved) {
  Report report = run_report(solved.run, figures_of(solved));
  report.figures.push_back({"host_seconds", "The host's time (seconds)",
                            solved.host ? Figure::Value(solved.host->seconds) : std::monostate{},
                            Figure::Kind::wall_time});
  add_phase_figures(solved.run, report.figures);
  report.text = prints_text(solved.run) + problem_text(solved);
  if (!solved.fabric || !solved.host) {
    report.text += run_text(solved.run);
    return report;
  }
  const FabricAnswer& fabric = *solved.fabric;
  const host::Solution& host = *solved.host;
  report.text += answer_text(solved, fabric, host) + '\n' + run_text(solved.run) + '\n' +
                 times_text(solved, fabric, host);
  Json solve{{"grid", extent_json(solved.grid)},
             {"block", extent_json(solved.block)},
             {"method", to_string(solved.method)},
             {"sweeps", fabric.sweeps},
             {"stop", to_string(fabric.stop)},
             {"residual", fabric.residual},
             {"relative_residual", fabric.relative_residual},
             {"matches_host", fabric.matches_host}};
  if (solved.omega) solve["omega"] = *solved.omega;
  report.json["solve"] = std::move(solve);
  report.json["host"] = Json{{"sweeps", host.sweeps},
                             {"stop", to_string(host.stop)},
                             {"residuals", host.residuals},
                             {"relative_residual", host.relative_residual},
                             {"seconds", host.seconds}};
  return report;
}

}  // namespace weft::commands
