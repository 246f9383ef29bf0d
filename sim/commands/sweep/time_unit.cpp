#include "commands/sweep/time_unit.hpp"

#include <fmt/core.h>

#include <array>

#include "commands/report.hpp"
#include "commands/sweep/trends.hpp"

namespace weft::commands {
namespace {

constexpr std::array time_units{TimeUnit{"ns", "ns", 1e9}, TimeUnit{"us", "µs", 1e6},
                                TimeUnit{"ms", "ms", 1e3}, TimeUnit{"s", "s", 1}};

bool counts_cycles(std::string_view figure) {
  return figure.starts_with("cycles") || figure.ends_with("_cycles") ||
         figure.starts_with(phase_prefix);
}

}  // namespace

std::optional<TimeUnit> read_time_unit(const Arguments& arguments, std::string_view figure) {
  const std::optional<std::string> name = arguments.text("--time-unit");
  if (!name) return std::nullopt;
  if (!counts_cycles(figure) && !figure.ends_with("seconds"))
    fail(Code{"bad-option"}, {}, "--time-unit is for a time, which `{}` is not", figure);
  for (const TimeUnit& unit : time_units) {
    if (*name == unit.name || *name == unit.symbol) return unit;
  }
  if (!counts_cycles(figure)) fail_value("--time-unit", *name, "ns, us, ms or s for a wall time");
  if (*name != "cycles") fail_value("--time-unit", *name, "cycles, ns, us, ms or s");
  return std::nullopt;
}

SweepResult in_time_unit(SweepResult result, const std::string& figure, const TimeUnit& unit,
                         const std::function<int(const SweepPoint&)>& clock_mhz) {
  for (std::size_t index = 0; index < result.rows.size(); ++index) {
    std::optional<SweepRow>& row = result.rows[index];
    if (!row || !row->finished()) continue;
    const double a_second = counts_cycles(figure) ? 1e6 * clock_mhz(result.plan.points[index]) : 1;
    for (const std::string& name : {figure, "model_" + figure, "lower_bound_" + figure}) {
      if (const std::optional<double> time = figure_of(*row, name))
        row->cells[name] = fmt::format("{}", *time * unit.in_a_second / a_second);
    }
  }
  return result;
}

std::string figure_in(const std::string& figure, const std::optional<TimeUnit>& unit) {
  if (!unit) return figure;
  const bool plain = figure == "cycles" || figure == "seconds";
  return fmt::format("{} in {}", plain ? "time" : figure, unit->symbol);
}

std::string title_in(std::string title, const std::optional<TimeUnit>& unit) {
  if (!unit) return title;
  return fmt::format("{} ({})", title.substr(0, title.rfind(" (")), unit->symbol);
}

}  // namespace weft::commands
