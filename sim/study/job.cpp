#include "study/job.hpp"

#include "analysis/critical_path/path_finder.hpp"
#include "analysis/profile/profile.hpp"
#include "analysis/timeline/timeline.hpp"
#include "api/state.hpp"
#include "study/shake.hpp"

namespace weft::study {
namespace {

/// One run, with the observers that its settings ask for.
Run observe(const Simulation& simulation, const Settings& settings) {
  const Image& image = image_of(simulation);
  std::optional<analysis::Profiler> profiler;
  std::optional<analysis::PathFinder> finder;
  std::optional<analysis::Tracer> tracer;
  std::vector<Observer*> observers;
  if (settings.profile) observers = {&profiler.emplace(image), &finder.emplace(image)};
  if (settings.trace) observers.push_back(&tracer.emplace(image, *settings.trace));

  Result result = run_observed(simulation, settings.run, std::move(observers));
  RunSummary summary = summarize(result, settings.compile);
  if (profiler) summary.profile = std::make_shared<analysis::Profile>(profiler->take());
  if (finder) summary.critical_path = std::make_shared<analysis::CriticalPath>(finder->take());
  if (tracer) summary.timeline = std::make_shared<analysis::Timeline>(tracer->take());
  return {std::move(result), std::move(summary)};
}

}  // namespace

Run run_job(Simulation simulation, const Settings& settings) {
  auto [result, summary] = observe(simulation, settings);
  if (settings.review) settings.review(simulation, result);
  const bool cut_short =
      result.status() == Status::interrupted || result.status() == Status::cycle_limit;
  if (settings.shakes > 0 && !cut_short) shake(simulation, result, settings, summary);
  return {std::move(result), std::move(summary)};
}

}  // namespace weft::study
