#include "commands/roofline/roofline_report.hpp"

#include <fmt/core.h>

#include "commands/host/host_solve.hpp"

namespace weft::commands {
namespace {

std::string billions(double number) { return fmt::format("{:.1f}", number / 1e9); }

std::string rate_text(double rate) {
  return rate >= 100 ? grouped(static_cast<std::int64_t>(rate)) : fmt::format("{:.3g}", rate);
}

std::string roofs_text(const std::vector<host::Roofs>& all) {
  std::vector<Row> rows{{"threads", "peak GFLOP/s", "cache GB/s", "memory GB/s"}};
  for (const host::Roofs& roofs : all) {
    rows.push_back({grouped(roofs.threads), billions(roofs.peak_flops),
                    billions(roofs.cache_bandwidth), billions(roofs.memory_bandwidth)});
  }
  return table(">>>>", rows);
}

std::string points_text(const std::vector<host::RooflinePoint>& points) {
  std::vector<Row> rows{
      {"", "", "", "", "flops", "", "sweeps/s", "sweeps/s", "share of"},
      {"threads", "size", "method", "loop", "a byte", "roof", "predicted", "measured", "the roof"}};
  for (const host::RooflinePoint& point : points) {
    const double predicted = point.predicted.sweeps_per_second;
    rows.push_back({grouped(point.threads), to_string(point.size),
                    std::string(to_string(point.method)), point.plain ? "plain" : "blocked",
                    fmt::format("{:.2f}", point.cost.intensity),
                    std::string(to_string(point.predicted.bound)), rate_text(predicted),
                    rate_text(point.sweeps_per_second),
                    fmt::format("{:.0f}%", 100 * point.sweeps_per_second / predicted)});
  }
  return table(">><<><>>>", rows);
}

Json computer_json(const host::Computer& computer) {
  return Json{{"processor", computer.processor},
              {"vectors", computer.vectors},
              {"cores", computer.cores},
              {"cache_bytes", computer.last_level_bytes}};
}

Json roofs_json(const host::Roofs& roofs) {
  return Json{{"threads", roofs.threads},
              {"peak_flops_per_second", roofs.peak_flops},
              {"cache_bytes_per_second", roofs.cache_bandwidth},
              {"memory_bytes_per_second", roofs.memory_bandwidth}};
}

Json point_json(const host::RooflinePoint& point) {
  return Json{{"threads", point.threads},
              {"size", size_json(point.size)},
              {"method", to_string(point.method)},
              {"plain", point.plain},
              {"flops_per_sweep", point.cost.flops},
              {"intensity", point.cost.intensity},
              {"working_set_bytes", point.cost.working_set_bytes},
              {"roof", to_string(point.predicted.bound)},
              {"predicted_sweeps_per_second", point.predicted.sweeps_per_second},
              {"sweeps_per_second", point.sweeps_per_second}};
}

}  // namespace

std::string computer_text(const host::Roofline& roofline) {
  const host::Computer& computer = roofline.computer;
  return fmt::format(
      "{}, {}, {}, {}", computer.processor.empty() ? "this computer" : computer.processor,
      counted(computer.cores, "core"), computer.vectors, to_string(roofline.precision));
}

Report roofline_report(const host::Roofline& roofline) {
  Report report{.text = fmt::format("The roofline of {}{}.\n\n{}\n{}", computer_text(roofline),
                                    roofline.interrupted ? ", until it was interrupted" : "",
                                    roofs_text(roofline.roofs), points_text(roofline.points)),
                .json = json_heading(roofline.interrupted ? "interrupted" : "finished")};
  report.json["roofline"] = Json{{"computer", computer_json(roofline.computer)},
                                 {"precision", to_string(roofline.precision)},
                                 {"roofs", list_of(roofline.roofs, roofs_json)},
                                 {"points", list_of(roofline.points, point_json)}};
  return report;
}

}  // namespace weft::commands
