#include "report/sweep_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/computer.hpp"

namespace weft::report {
namespace {

/// An object's member, or for the key "last" the end of a list.
const Json* part_of(const Json& json, std::string_view key) {
  if (const auto* list = std::get_if<Json::List>(&json.value())) {
    return key == "last" && !list->empty() ? &list->back() : nullptr;
  }
  if (const auto* members = std::get_if<Json::Object>(&json.value())) {
    for (const auto& [name, member] : *members) {
      if (name == key) return &member;
    }
  }
  return nullptr;
}

/// `path` is keys between slashes. Null if it leads nowhere.
const Json& find(const Json& json, std::string_view path) {
  static const Json null;
  const Json* found = &json;
  while (found != nullptr && !path.empty()) {
    const std::string_view key = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(key.size() + 1, path.size()));
    found = part_of(*found, key);
  }
  return found != nullptr ? *found : null;
}

const Json::List& items_of(const Json& json) {
  static const Json::List none;
  const auto* list = std::get_if<Json::List>(&json.value());
  return list != nullptr ? *list : none;
}

std::string cell_of(const Json& json) {
  return std::visit(
      []<class Value>(const Value& value) -> std::string {
        if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
          return fmt::format("{}", value);
        }
        return "";
      },
      json.value());
}

double number_at(const Json& json, std::string_view path, double otherwise = NAN) {
  const Json::Value& value = find(json, path).value();
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  return std::holds_alternative<double>(value) ? std::get<double>(value) : otherwise;
}

double cycles_per_sweep(const Json& json) {
  return number_at(json, "cycles") / number_at(json, "solve/sweeps");
}

double updates_per_second(const Json& json) {
  const Json& size = find(json, "host/size");
  return number_at(size, "width") * number_at(size, "height") * number_at(size, "depth", 1) *
         number_at(json, "host/sweeps") / number_at(json, "host/seconds");
}

struct Figure {
  std::string_view commands;
  std::string_view name;
  std::variant<std::string_view, double (*)(const Json&)> source;  ///< A path in the report.
  std::string_view title;
  bool tabled = true;
  bool wall_time = false;
};

constexpr std::string_view fabric = "solve collective run";

constexpr std::array<Figure, 20> figures{{
    {"solve run", "cycles", "cycles", "Time (cycles)"},
    {"collective", "cycles", "collective/cycles", "Time (cycles)"},
    {"collective", "model_cycles", "collective/model_cycles", "Modelled time (cycles)"},
    {"collective", "lower_bound_cycles", "collective/lower_bound_cycles", "Lower bound (cycles)"},
    {"collective", "correct", "collective/correct", "", false},
    {"host", "seconds", "host/seconds", "Wall time (seconds)", true, true},
    {"host", "updates_per_second", updates_per_second, "Point updates a second", true, true},
    {"solve", "cycles_per_sweep", cycles_per_sweep, "Time for a sweep (cycles)"},
    {"solve", "sweeps", "solve/sweeps", "Sweeps"},
    {"host", "sweeps", "host/sweeps", "Sweeps"},
    {"solve", "stop", "solve/stop"},
    {"host", "stop", "host/stop"},
    {"solve", "residual", "solve/residual", "Residual (sum of squared changes)", false},
    {"host", "residual", "host/residuals/last", "Residual (sum of squared changes)", false},
    {"solve", "matches_host", "solve/matches_host", "", false},
    {fabric, "pes", "pes", "PEs", false},
    {fabric, "wavelet_hops", "wavelet_hops", "Traffic (wavelet hops)", false},
    {fabric, "memory_words", "budget/memory_words", "Memory on a PE (16-bit words)", false},
    {fabric, "simulation_seconds", "simulation_seconds", "Simulation time (seconds)", true, true},
    {"solve", "host_seconds", "host/seconds", "The host's time (seconds)", true, true},
}};

bool applies(const Figure& figure, std::string_view command, bool timed) {
  return figure.commands.find(command) != std::string_view::npos && (timed || !figure.wall_time);
}

std::string cell_of(const Figure& figure, const Json& json) {
  if (const auto* path = std::get_if<0>(&figure.source)) return cell_of(find(json, *path));
  const double number = std::get<1>(figure.source)(json);
  return std::isfinite(number) ? cell_of(number) : "";
}

std::string profile_of(std::string_view command, const Json& json) {
  if (command == "host") return this_processor().name;
  study::ProgramSummary program{.machine = cell_of(find(json, "machine"))};
  for (const Json& tuning : items_of(find(json, "tunings")))
    program.tunings.push_back(cell_of(tuning));
  std::ranges::sort(program.tunings);
  return machine_text(program);
}

void add_phases(const Json& json, study::SweepRow& row) {
  for (const Json& phase : items_of(find(json, "phases"))) {
    const std::string name = fmt::format("{}{}", phase_prefix, cell_of(find(phase, "name")));
    row.cells[name + ".last"] = cell_of(find(phase, "last/max"));
    row.cells[name + ".total"] = cell_of(find(phase, "total/max"));
  }
}

}  // namespace

std::vector<std::string> sweep_figures(std::string_view command, bool timed) {
  std::vector<std::string> names;
  for (const Figure& figure : figures) {
    if (applies(figure, command, timed)) names.emplace_back(figure.name);
  }
  return names;
}

study::SweepRow sweep_row(std::string_view command, bool timed, const Report& report) {
  const Json& json = report.json;
  study::SweepRow row{
      {{"status", cell_of(find(json, "status"))}, {"profile", profile_of(command, json)}}};
  for (const Figure& figure : figures) {
    if (applies(figure, command, timed)) row.cells.emplace(figure.name, cell_of(figure, json));
  }
  if (command != "collective") add_phases(json, row);  // Its one phase is its `cycles`.
  const auto worst = std::ranges::max_element(report.diagnostics, {}, &Diagnostic::severity);
  if (worst == report.diagnostics.end() || worst->severity == Severity::note) return row;
  row.cells["message"] = study::message_of(*worst);
  if (row.finished() && worst->severity == Severity::error) row.cells["status"] = "differs";
  return row;
}

std::string figure_title(std::string_view figure) {
  const auto* found = std::ranges::find(figures, figure, &Figure::name);
  if (found != figures.end()) return std::string(found->title.empty() ? figure : found->title);
  if (figure.starts_with(phase_prefix)) figure.remove_prefix(phase_prefix.size());
  return fmt::format("{} of {} (cycles)", figure.ends_with(".last") ? "Last pass" : "All passes",
                     figure.substr(0, figure.rfind('.')));
}

bool is_tabled(std::string_view figure) {
  const auto* found = std::ranges::find(figures, figure, &Figure::name);
  return found != figures.end() ? found->tabled : figure.ends_with(".last");
}

}  // namespace weft::report
