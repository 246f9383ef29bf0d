#include "study/observed_run.hpp"

#include "analysis/path_finder.hpp"
#include "analysis/profile.hpp"
#include "analysis/timeline.hpp"
#include "api/state.hpp"

namespace weft::study {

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

}  // namespace weft::study
