#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "commands/watching/views.hpp"

namespace weft::commands {
namespace {

using analysis::CriticalPath;
using analysis::PathStep;
using analysis::step_kind_count;
using analysis::StepKey;
using analysis::StepKind;

constexpr std::size_t rows_shown = 60;
constexpr std::size_t shares_shown = 10;
constexpr std::size_t steps_in_a_row = 6;  ///< A repeat of more gets a row for each.

/// In the order of StepKind.
constexpr std::array<std::string_view, step_kind_count> kind_names{
    "code",  "ramp",     "hop",     "stream", "room", "queue",     "port",  "switch",
    "cable", "teardown", "rewrite", "packet", "host", "last_move", "repeat"};
constexpr std::array<std::string_view, step_kind_count> kind_phrases{"",
                                                                     "ramps",
                                                                     "hops",
                                                                     "streams",
                                                                     "waits for room",
                                                                     "waits in a queue",
                                                                     "waits for a port",
                                                                     "waits for a switch",
                                                                     "cables",
                                                                     "word of teardowns",
                                                                     "rewrites of a router",
                                                                     "waits for a packet to end",
                                                                     "the host",
                                                                     "the last move",
                                                                     ""};
constexpr std::array<std::string_view, all_ports.size()> directions{"left", "right", "up", "down",
                                                                    "of the ramp"};

std::string code_text(const CriticalPath& path, const StepKey& key) {
  if (path.lines[key.first_line].is_between_tasks()) return "start a task";
  std::vector<std::string_view> actions;
  if ((key.actions & analysis::receives) != 0) actions.emplace_back("receive");
  if ((key.actions & analysis::computes) != 0) actions.emplace_back("compute");
  if ((key.actions & analysis::sends) != 0) actions.emplace_back("send");
  if (actions.empty()) actions.emplace_back("run");
  std::string text =
      fmt::format("{} at {}", fmt::join(actions, ", "), to_string(path.lines[key.first_line]));
  if (key.first_line == key.last_line) return text;
  return fmt::format("{}–{}", text, path.lines[key.last_line].line);
}

/// `passes` is how often the step is taken, which may differ in length each time.
std::string hops_text(std::int64_t hops, std::int64_t passes) {
  if (hops == passes) return "one hop";
  return hops > 0 && hops % passes == 0 ? counted(hops / passes, "hop") : "hops";
}

bool fits_in_a_row(const PathStep& repeat) {
  return repeat.body.size() <= steps_in_a_row &&
         std::ranges::all_of(repeat.body, [](const PathStep& step) { return step.body.empty(); });
}

std::string step_text(const CriticalPath& path, const PathStep& step, std::int64_t passes) {
  const StepKey& key = step.key;
  const auto on_color = [&](std::string_view what) {
    if (path.by_compass) return fmt::format("{} on color {}", what, number(key.color));
    return fmt::format("{} on `{}`", what, path.color_names[number(key.color)]);
  };
  const std::string_view direction =
      path.by_compass ? compass_name(key.port) : directions.at(number(key.port));
  switch (key.kind) {
    case StepKind::code: return code_text(path, key);
    case StepKind::ramp: return "ramp";
    case StepKind::hop:
      return fmt::format("{} {}", hops_text(step.cycles / path.hop_cycles, passes), direction);
    case StepKind::stream: return on_color("stream in");
    case StepKind::room: return on_color("wait for room");
    case StepKind::queue: return on_color("wait in a queue");
    case StepKind::port: return on_color(fmt::format("wait for the port {}", direction));
    case StepKind::turning: return on_color("wait for the switch");
    case StepKind::cable: return on_color("cable in");
    case StepKind::notice: return on_color("word of a teardown");
    case StepKind::rewrite: return "rewrite the router at " + to_string(path.lines[key.first_line]);
    case StepKind::packet:
      return on_color(fmt::format("wait for a packet to leave the port {}", direction));
    case StepKind::host: return "the host";
    case StepKind::last_move: return "the last move";
    case StepKind::repeat: break;
  }
  std::vector<std::string> parts;
  if (fits_in_a_row(step)) {
    for (const PathStep& part : step.body) {
      parts.push_back(step_text(path, part, passes * step.times));
    }
  } else {
    parts.push_back(counted(std::ssize(step.body), "step"));
  }
  return fmt::format("{} × ({}) = {}", grouped(step.times), fmt::join(parts, ", "),
                     counted(step.cycles, "cycle"));
}

struct StepRow {
  const PathStep* step = nullptr;
  std::int64_t passes = 1;
  std::size_t depth = 0;
};

void list_rows(const std::vector<PathStep>& steps, StepRow place, std::vector<StepRow>& rows) {
  for (const PathStep& step : steps) {
    rows.push_back({&step, place.passes, place.depth});
    if (fits_in_a_row(step)) continue;
    list_rows(step.body, {nullptr, place.passes * step.times, place.depth + 1}, rows);
  }
}

/// A long path keeps its longest steps, in their order. Those between them share a row.
std::string steps_text(const CriticalPath& path) {
  std::vector<StepRow> all;
  list_rows(path.steps, {}, all);
  std::vector<const PathStep*> longest;
  longest.reserve(all.size());
  for (const StepRow& row : all) longest.push_back(row.step);
  std::ranges::stable_sort(longest, std::greater{}, &PathStep::cycles);
  if (longest.size() > rows_shown) longest.resize(rows_shown / 2);
  const auto is_shown = [&](const StepRow& row) {
    return std::ranges::count(longest, row.step) > 0;
  };

  std::vector<Row> rows{{"cycles", "from PE", "step"}};
  for (auto next = all.begin(); next != all.end();) {
    const StepRow& first = *next++;
    Cycle cycles = first.step->cycles;
    std::int64_t steps = 1;
    for (; !is_shown(first) && next != all.end() && !is_shown(*next) && next->depth >= first.depth;
         ++next) {
      if (next->depth > first.depth) continue;
      cycles += next->step->cycles;
      ++steps;
    }
    rows.push_back({grouped(cycles), to_string(first.step->pe),
                    std::string(2 * first.depth, ' ') +
                        (steps == 1 ? step_text(path, *first.step, first.passes)
                                    : counted(steps, "shorter step"))});
  }
  return table("><<", rows);
}

using ByKind = std::array<Cycle, step_kind_count>;

ByKind cycles_by_kind(const std::vector<PathStep>& steps, ByKind sums = {}) {
  for (const PathStep& step : steps) {
    if (step.body.empty()) sums.at(static_cast<std::size_t>(step.key.kind)) += step.cycles;
    sums = cycles_by_kind(step.body, sums);
  }
  return sums;
}

std::string shares_text(const CriticalPath& path) {
  const Cycle whole = path.cycles();
  std::vector<std::pair<Cycle, Row>> shares;
  const auto add = [&](Cycle cycles, std::string_view name, std::string source) {
    if (cycles == 0 || name.empty()) return;
    shares.emplace_back(
        cycles, Row{grouped(cycles), percent(cycles, whole), std::string(name), std::move(source)});
  };
  for (std::size_t id = 0; id < path.lines.size(); ++id) {
    add(path.by_line[id], to_string(path.lines[id]), shortened(path.lines[id].text));
  }
  const ByKind by_kind = cycles_by_kind(path.steps);
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    add(by_kind.at(kind), kind_phrases.at(kind), "");
  }
  std::ranges::stable_sort(shares, std::greater{}, &std::pair<Cycle, Row>::first);

  std::vector<Row> rows{{"cycles", "share", "spent on"}};
  Cycle left = whole;
  for (const auto& [cycles, row] : std::span(shares).first(std::min(shares.size(), shares_shown))) {
    rows.push_back(row);
    left -= cycles;
  }
  if (left > 0) rows.push_back({grouped(left), percent(left, whole), "the rest"});
  return table(">><<", rows);
}

Json step_json(const CriticalPath& path, const PathStep& step, std::int64_t passes) {
  const StepKey& key = step.key;
  Json json{{"kind", kind_names.at(static_cast<std::size_t>(key.kind))},
            {"cycles", step.cycles},
            {"x", step.pe.x},
            {"y", step.pe.y},
            {"text", step_text(path, step, passes)}};
  if (key.kind == StepKind::code || key.kind == StepKind::rewrite) {
    json["file"] = path.lines[key.first_line].file;
    json["line"] = path.lines[key.first_line].line;
    json["last_line"] = path.lines[key.last_line].line;
  } else if (key.kind == StepKind::repeat) {
    json["times"] = step.times;
    json["steps"] = list_of(step.body, [&](const PathStep& part) {
      return step_json(path, part, passes * step.times);
    });
  }
  return json;
}

}  // namespace

std::string critical_path_text(const CriticalPath& path) {
  if (!path.computed) {
    return fmt::format(
        "The critical path was not computed: it takes keeping more than {} steps at once.\n"
        "Try a shorter run, or fewer PEs.\n",
        grouped(static_cast<std::int64_t>(path.most_steps)));
  }
  return fmt::format("The critical path has {}:\n\n{}\n{}", counted(path.cycles(), "cycle"),
                     steps_text(path), shares_text(path));
}

Json critical_path_json(const CriticalPath& path) {
  Json json{{"computed", path.computed}};
  if (!path.computed) return json;
  Json lines = Json::array();
  for (std::size_t id = 0; id < path.lines.size(); ++id) {
    if (path.by_line[id] == 0) continue;
    lines.emplace_back(Json{{"file", path.lines[id].file},
                            {"line", path.lines[id].line},
                            {"cycles", path.by_line[id]}});
  }
  json["cycles"] = path.cycles();
  json["lines"] = std::move(lines);
  json["steps"] =
      list_of(path.steps, [&](const PathStep& step) { return step_json(path, step, 1); });
  return json;
}

Json critical_places_json(const CriticalPath& path) {
  return list_of(path.by_place, [](const auto& place) {
    const auto [pe, port] = place.first;
    return Json::array({pe.x, pe.y, std::string(1, letter(port)), place.second});
  });
}

}  // namespace weft::commands
