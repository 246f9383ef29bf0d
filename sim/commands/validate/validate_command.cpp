// weft validate

#include <algorithm>
#include <cmath>

#include "commands/shared/options.hpp"
#include "commands/validate/validate.hpp"

namespace weft::commands {
namespace {

void add_rankings(const FigureSet& set, Validation& validation) {
  for (const PublishedFigure& faster : set.figures) {
    for (const PublishedFigure& slower : set.figures) {
      if (faster.series.empty() || faster.series != slower.series) continue;
      if (faster.published >= slower.published) continue;
      const int resolution = std::max(faster.resolution, slower.resolution);
      const bool is_close = faster.published * (100 + resolution) >= slower.published * 100;
      (is_close ? validation.close_rankings : validation.rankings)
          .push_back({faster.name, slower.name, faster.ours < slower.ours});
    }
  }
}

std::vector<Diagnostic> complaints_about(const Validation& validation) {
  std::vector<Diagnostic> complaints;
  for (const FigureSet& set : validation.sets) {
    for (const PublishedFigure& figure : set.figures) {
      if (figure.verdict() != Verdict::missed) continue;
      complaints.push_back(error(Code{"figure-missed"}, {},
                                 "`{}` takes {} cycles, but {} are published", figure.name,
                                 figure.ours, figure.published));
    }
  }
  for (const Ranking& ranking : validation.rankings) {
    if (ranking.agrees) continue;
    complaints.push_back(error(Code{"wrong-ranking"}, {},
                               "`{}` is published as faster than `{}`, but is not here",
                               ranking.faster, ranking.slower));
  }
  return complaints;
}

Answer answer_validate(const Arguments& arguments, const Context& context) {
  Settings settings;
  read_settings(arguments, context, settings);
  const Validation validation = validate(settings);
  return {exit_code_of(validation.status, !validation.passed), validate_report(validation)};
}

}  // namespace

Verdict PublishedFigure::verdict() const {
  if (!tolerance) return Verdict::not_judged;
  const double off = std::abs(ours - published);
  if (100 * off <= tolerance->percent * published || off <= tolerance->cycles) return Verdict::met;
  return 100 * off <= known_miss_percent * published ? Verdict::known_miss : Verdict::missed;
}

Validation validate(const Settings& settings) {
  Validation validation{.tunings = settings.compile.tunings};
  try {
    std::vector<FigureSet> sets = published_sets();
    for (FigureSet& set : sets) measure(set, settings);
    validation.sets = std::move(sets);
  } catch (const BrokenRun& broken) {
    validation.status = broken.status;
    validation.diagnostics = broken.diagnostics;
    return validation;
  }
  for (const FigureSet& set : validation.sets) add_rankings(set, validation);
  validation.diagnostics = complaints_about(validation);
  validation.passed = validation.diagnostics.empty();
  return validation;
}

Command validate_command() {
  return {.name = "validate",
          .summary = "Compare the cost model with published cycle counts",
          .example = "weft validate --tune scalar.branch=3",
          .options = {pairs({"--tune", "KEY=VALUE", "Change one number of every machine profile"}),
                      threads_option,
                      every_cycle_option(),
                      {"--max-cycles", "N", "Stop if a program takes more cycles than this"}},
          .run = answer_validate,
          .simulates = true};
}

}  // namespace weft::commands
