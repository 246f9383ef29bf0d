#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "commands/validate/validate.hpp"

namespace weft::commands {
namespace {

std::string verdict_name(Verdict verdict) {
  constexpr std::array names{"met", "missed", "known-miss", "not-judged"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string cycles_text(double cycles) {
  return cycles == std::round(cycles) ? grouped(std::llround(cycles))
                                      : fmt::format("{:.1f}", cycles);
}

std::string tolerance_text(const std::optional<Tolerance>& tolerance) {
  if (!tolerance) return "-";
  if (tolerance->percent == 0) return counted(tolerance->cycles, "cycle");
  if (tolerance->cycles == 0) return fmt::format("{}%", tolerance->percent);
  return fmt::format("{}% or {}", tolerance->percent, tolerance->cycles);
}

std::string set_text(const FigureSet& set) {
  std::vector<Row> rows{{"figure", "published", "ours", "error", "tolerance", "in fit", "verdict"}};
  std::string reasons;
  for (const PublishedFigure& figure : set.figures) {
    rows.push_back({figure.name, cycles_text(figure.published), cycles_text(figure.ours),
                    fmt::format("{:+.1f}%", figure.error_percent()),
                    tolerance_text(figure.tolerance), set.fitted ? "yes" : "no",
                    verdict_name(figure.verdict())});
    if (figure.verdict() == Verdict::known_miss) {
      reasons += fmt::format("  Known miss: {}.\n", figure.shortfall);
    }
  }
  return fmt::format("{}, run on {}\nSource: {}\n{}{}\n", set.file, set.machine, set.source,
                     table("<>>>><<", rows), reasons);
}

std::string totals_text(const Validation& validation) {
  const auto count = [&](Verdict verdict) {
    std::int64_t figures = 0;
    for (const FigureSet& set : validation.sets) {
      figures += std::ranges::count(set.figures, verdict, &PublishedFigure::verdict);
    }
    return figures;
  };
  return fmt::format(
      "Figures: {} met, {} known to miss, {} missed. Rankings: {} of {} pairs as published.\n",
      count(Verdict::met), count(Verdict::known_miss), count(Verdict::missed),
      std::ranges::count(validation.rankings, true, &Ranking::agrees), validation.rankings.size());
}

std::string close_rankings_text(const std::vector<Ranking>& rankings) {
  std::string text = fmt::format(
      "Of {} more pairs, which are known to be too close for the model, these are out of order:\n",
      rankings.size());
  for (const auto& [faster, slower, agrees] : rankings) {
    if (!agrees) text += fmt::format("  {}\n    is published as faster than {}\n", faster, slower);
  }
  return std::ranges::all_of(rankings, &Ranking::agrees) ? "" : text;
}

Json figure_json(const FigureSet& set, const PublishedFigure& figure) {
  const std::optional<Tolerance>& tolerance = figure.tolerance;
  return Json{
      {"name", figure.name},
      {"file", set.file},
      {"source", set.source},
      {"machine", set.machine},
      {"published", figure.published},
      {"ours", figure.ours},
      {"error_percent", figure.error_percent()},
      {"tolerance",
       tolerance ? Json{{"percent", tolerance->percent}, {"cycles", tolerance->cycles}} : Json()},
      {"fitted", set.fitted},
      {"verdict", verdict_name(figure.verdict())},
      {"reason", figure.verdict() == Verdict::known_miss ? figure.shortfall : ""}};
}

Json ranking_json(const Ranking& ranking) {
  return Json{{"faster", ranking.faster}, {"slower", ranking.slower}, {"agrees", ranking.agrees}};
}

}  // namespace

Report validate_report(const Validation& validation) {
  Report report{.json = json_heading(to_string(validation.status)),
                .diagnostics = validation.diagnostics};
  if (validation.sets.empty()) return report;

  for (const std::string& tuning : validation.tunings) report.text += "Tuned: " + tuning + '\n';
  if (!report.text.empty()) report.text += '\n';
  Json figures = Json::array();
  for (const FigureSet& set : validation.sets) {
    report.text += set_text(set);
    for (const PublishedFigure& figure : set.figures) figures.push_back(figure_json(set, figure));
  }
  report.text += totals_text(validation) + close_rankings_text(validation.close_rankings);
  report.json["validate"] =
      Json{{"passed", validation.passed},
           {"tunings", validation.tunings},
           {"figures", std::move(figures)},
           {"rankings", list_of(validation.rankings, ranking_json)},
           {"close_rankings", list_of(validation.close_rankings, ranking_json)}};
  return report;
}

}  // namespace weft::commands
