#include "commands/sweep/sweep_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "commands/sweep/plan/plan.hpp"

namespace weft::commands {
namespace {

constexpr std::size_t most_messages = 10;  ///< Different ones, on the screen.

/// Calls `visit` with each point that has a row, and that row.
template <class Visit>
void for_each_row(const SweepResult& result, Visit visit) {
  for (std::size_t index = 0; index < result.rows.size(); ++index) {
    if (const auto& row = result.rows[index]) visit(result.plan.points[index], *row);
  }
}

/// The machines, without their tunings if those differ: the rows have them.
std::string machines_of(const SweepResult& result) {
  std::set<std::string_view> profiles;
  std::set<std::string_view> machines;
  for_each_row(result, [&](const auto&, const SweepRow& row) {
    const std::string_view profile = row["profile"];
    if (profile.empty()) return;
    profiles.insert(profile);
    machines.insert(profile.substr(0, profile.rfind(" (")));
  });
  return fmt::format("{}", fmt::join(profiles.size() == 1 ? profiles : machines, " and "));
}

/// How many rows each version of Weft made.
std::map<std::string_view, std::int64_t> versions_of(const SweepResult& result) {
  std::map<std::string_view, std::int64_t> versions;
  for_each_row(result, [&](const auto&, const SweepRow& row) { ++versions[row["version"]]; });
  return versions;
}

Diagnostic mixed_versions(const SweepResult& result) {
  std::vector<std::string> parts;
  for (const auto& [maker, rows] : versions_of(result)) {
    parts.push_back(fmt::format("{} from Weft {}", counted(rows, "row"), maker));
  }
  return warning(Code{"sweep-versions"}, {}, "this sweep mixes {}", fmt::join(parts, " and "))
      .with_note("figures may differ between versions; without --resume, this one runs them all");
}

std::string rows_text(const SweepResult& result, const std::optional<Trends>& trends,
                      const Sweepable& swept) {
  std::vector<std::string> figures = result.figures;
  std::erase_if(figures, [&](const std::string& figure) {
    return figure_called(figure, swept).kind == Figure::Kind::detail &&
           !(trends && trends->y == figure);
  });
  const bool mixed = versions_of(result).size() > 1;
  std::vector<Row> rows{result.plan.columns};
  rows.front().emplace_back("status");
  rows.front().insert(rows.front().end(), figures.begin(), figures.end());
  if (mixed) rows.front().emplace_back("version");
  for_each_row(result, [&](const SweepPoint& point, const SweepRow& row) {
    Row& cells = rows.emplace_back(point.cells);
    cells.emplace_back(row["status"]);
    for (const std::string& figure : figures) {
      const std::optional<double> number = figure_of(row, figure);
      cells.push_back(number ? figure_text(*number) : std::string(row[figure]));
    }
    if (mixed) cells.emplace_back(row["version"]);
  });
  const std::string names(result.plan.columns.size() + 1, '<');
  return table(names + std::string(figures.size(), '>') + '<', rows);
}

std::string joined(std::string_view first, std::string_view second) {
  return fmt::format("{}{}{}", first, first.empty() || second.empty() ? "" : ", ", second);
}

std::string x_text(const Abscissa& x) {
  if (x.measure.empty()) return x.column;
  if (x.measure == "product") return fmt::format("the product of the {}'s sides", x.column);
  return fmt::format("the {}'s {}", x.column, x.measure);
}

std::string fits_text(const Trends& trends, std::string_view figure) {
  std::vector<Row> rows{{"", "slope", "intercept", "worst error", "log-log slope"}};
  for (const CurveGroup& group : trends.groups) {
    for (const auto& [series, samples, fit] : group.curves) {
      if (!fit) continue;
      rows.push_back({joined(trends.series[series], group.name), figure_text(fit->slope),
                      figure_text(fit->intercept), fmt::format("{:.1f}%", 100 * fit->worst_error),
                      fit->exponent ? fmt::format("{:.2f}", *fit->exponent) : "-"});
    }
  }
  if (rows.size() == 1) return "";
  return fmt::format("\nLines fitted to {} against {}:\n\n{}", figure, x_text(trends.x),
                     table("<>>>>", rows));
}

std::string crossings_text(const Trends& trends) {
  std::vector<Row> rows{{"", "lower before", "lower after", "between", "near"}};
  for (const CurveGroup& group : trends.groups) {
    for (const Crossing& crossing : group.crossings) {
      rows.push_back(
          {group.name, trends.series[crossing.lower_before], trends.series[crossing.lower_after],
           fmt::format("{} and {}", crossing.before, crossing.after), figure_text(crossing.x)});
    }
  }
  return rows.size() == 1 ? "" : "\nWhere two curves cross:\n\n" + table("<<<<>", rows);
}

std::string point_text(const SweepPlan& plan, const SweepPoint& point) {
  std::string text;
  for (std::size_t column = 0; column < plan.free_columns; ++column) {
    text = joined(text, fmt::format("{} {}", plan.columns[column], point.cells[column]));
  }
  return text.empty() ? "the only point" : text;
}

/// Each message once. They are errors only if no point finished.
std::vector<Diagnostic> messages_of(const SweepResult& result) {
  std::vector<Diagnostic> said;
  std::map<std::string_view, std::size_t> counts;
  std::vector<std::string_view> messages;
  bool any_finished = false;
  for_each_row(result, [&](const SweepPoint& point, const SweepRow& row) {
    any_finished = any_finished || row.finished();
    const std::string_view message = row["message"];
    if (message.empty() || ++counts[message] > 1 || said.size() == most_messages) return;
    messages.push_back(message);
    said.push_back(
        warning(Code{"sweep-point"}, {}, "at {}: {}", point_text(result.plan, point), message));
  });
  for (std::size_t index = 0; index < said.size(); ++index) {
    if (!any_finished) said[index].severity = Severity::error;
    const auto more = static_cast<std::int64_t>(counts[messages[index]] - 1);
    if (more > 0) said[index].notes.push_back({"and at " + counted(more, "more point")});
  }
  if (counts.size() > said.size()) {
    said.back().notes.push_back({"there are more messages, which --csv and --json give"});
  }
  return said;
}

/// A point that did not finish has its own message.
std::optional<Diagnostic> lack_of_numbers(const SweepResult& result, const Trends& trends) {
  std::int64_t lacking = 0;
  for_each_row(result, [&](const auto&, const SweepRow& row) {
    if (row.finished() && !figure_of(row, trends.y)) ++lacking;
  });
  if (lacking == 0 || std::ranges::count(result.figures, trends.y) == 0) return std::nullopt;
  return warning(Code{"sweep-point"}, {},
                 "`{}` is not a number at {}, which the fits and the plot leave out", trends.y,
                 counted(lacking, "finished point"));
}

Json rows_json(const SweepResult& result) {
  const SweepPlan& plan = result.plan;
  Json rows = Json::array();
  for_each_row(result, [&](const SweepPoint& point, const SweepRow& row) {
    Json json = Json::object();
    for (std::size_t column = 0; column < plan.columns.size(); ++column) {
      const std::string& cell = point.cells[column];
      json[plan.columns[column]] = plan.labelled && column == 0 ? Json(cell) : value_json(cell);
    }
    json["status"] = row["status"];
    for (const std::string& figure : result.figures) json[figure] = value_json(row[figure]);
    for (const char* column : {"message", "profile", "version"}) json[column] = row[column];
    rows.push_back(std::move(json));
  });
  return rows;
}

void add_trends(Json& json, const Trends& trends) {
  Json fits = Json::array();
  Json crossings = Json::array();
  for (const CurveGroup& group : trends.groups) {
    for (const auto& [series, samples, fit] : group.curves) {
      if (!fit) continue;
      fits.emplace_back(Json{{"group", group.name},
                             {"series", trends.series[series]},
                             {"slope", fit->slope},
                             {"intercept", fit->intercept},
                             {"worst_error", fit->worst_error},
                             {"exponent", fit->exponent ? Json(*fit->exponent) : Json()}});
    }
    for (const Crossing& crossing : group.crossings) {
      crossings.emplace_back(Json{{"group", group.name},
                                  {"lower_before", trends.series[crossing.lower_before]},
                                  {"lower_after", trends.series[crossing.lower_after]},
                                  {"before", value_json(crossing.before)},
                                  {"after", value_json(crossing.after)},
                                  {"x", crossing.x}});
    }
  }
  json["x"] = trends.x.column;
  json["x_measure"] = trends.x.measure;
  json["y"] = trends.y;
  json["fits"] = std::move(fits);
  json["crossings"] = std::move(crossings);
}

Json sweep_json(const SweepResult& result, const std::optional<Trends>& trends) {
  Json fixed = Json::object();
  for (const Assignment& setting : result.plan.fixed) {
    fixed[setting.name()] = value_json(setting.value);
  }
  Json json{{"command", result.plan.command},
            {"fixed", std::move(fixed)},
            {"points", result.rows.size()},
            {"resumed", result.resumed},
            {"rows", rows_json(result)}};
  if (trends) add_trends(json, *trends);
  return json;
}

std::string_view status_of(const SweepResult& result) {
  if (result.done() < result.rows.size()) return "interrupted";
  const auto invalid = [](const auto& row) { return row && (*row)["status"] == "invalid"; };
  return std::ranges::all_of(result.rows, invalid) ? "invalid" : "finished";
}

std::string heading_text(const SweepResult& result) {
  const auto done = static_cast<std::int64_t>(result.done());
  const std::int64_t all = std::ssize(result.rows);
  const auto resumed = static_cast<std::int64_t>(result.resumed);
  return fmt::format("Sweep of {}: {}{}{}, by {}.\n\n", sweep_subject(result),
                     done < all ? fmt::format("interrupted after {} of ", grouped(done)) : "",
                     counted(all, "point"),
                     resumed > 0 ? fmt::format(" ({} resumed)", grouped(resumed)) : "",
                     sweep_maker(result));
}

}  // namespace

std::string figure_text(double number) {
  const bool large = std::abs(number) >= 1000 && std::abs(number) < 1e15;
  return large ? grouped(std::llround(number)) : fmt::format("{:.4g}", number);
}

Json value_json(std::string_view cell) {
  if (cell.empty()) return {};
  if (cell == "true" || cell == "false") return cell == "true";
  const std::vector<double> numbers = sides_of(cell);
  if (numbers.size() != 1) return cell;
  const double number = numbers.front();
  const bool whole = number == std::round(number) && std::abs(number) < 0x1p53;
  return whole ? Json(std::llround(number)) : Json(number);
}

std::string sweep_subject(const SweepResult& result) {
  const SweepPlan& plan = result.plan;
  std::string subject = plan.command;
  std::string options;
  for (const Assignment& setting : plan.fixed) {
    if (std::ranges::count(plan.columns, setting.name()) > 0) continue;  // Some row replaces it.
    if (!plan.bears_on_rows(setting, result.timed)) continue;
    if (setting.key.empty() && !setting.option.starts_with('-')) {
      subject += ' ' + setting.value;
    } else {
      options = joined(options, fmt::format("{} {}", setting.name(), setting.value));
    }
  }
  return one_line(joined(subject, options));
}

std::string sweep_maker(const SweepResult& result) {
  const std::string machines = machines_of(result);
  std::vector<std::string_view> versions;
  for (const auto& [maker, rows] : versions_of(result)) versions.push_back(maker);
  if (versions.empty()) versions.push_back(version());
  return fmt::format("Weft {}{}{}", fmt::join(versions, " and "), machines.empty() ? "" : " on ",
                     machines);
}

Figure figure_called(std::string_view name, const Sweepable& swept) {
  const auto found = std::ranges::find(swept.figures, name, &Figure::name);
  return found != swept.figures.end() ? *found : phase_figure(name);
}

Report sweep_report(const SweepResult& result, const Findings& findings, const Sweepable& swept) {
  const auto& [unit, trends, winners] = findings;
  Report report{.text = heading_text(result) + rows_text(result, trends, swept),
                .json = json_heading(status_of(result)),
                .diagnostics = messages_of(result)};
  if (versions_of(result).size() > 1) report.diagnostics.push_back(mixed_versions(result));
  if (trends) {
    const std::string figure = figure_in(trends->y, unit);
    report.text += winners ? winners_text(*winners, figure)
                           : fits_text(*trends, figure) + crossings_text(*trends);
    if (const auto lack = lack_of_numbers(result, *trends)) report.diagnostics.push_back(*lack);
  }
  report.json["machine"] = machines_of(result);
  report.json["sweep"] = sweep_json(result, trends);
  if (trends && unit) report.json["sweep"]["time_unit"] = unit->name;
  if (winners) add_winners(report.json["sweep"], *winners);
  return report;
}

}  // namespace weft::commands
