// One run feeds every observer. The views of --html and --at take a second, since which cycles and
// PEs they show depends on where the first one ends.
#include "commands/shared/job.hpp"

#include <fmt/core.h>

#include <set>

#include "analysis/critical_path/path_finder.hpp"
#include "analysis/profile/profile.hpp"
#include "analysis/timeline/timeline.hpp"
#include "api/internal.hpp"
#include "base/text/counting.hpp"
#include "commands/arguments.hpp"
#include "commands/lockstep.hpp"
#include "commands/shared/skipping_text.hpp"
#include "viewer/replay/replay.hpp"

namespace weft::commands {
namespace {

/// Tiles times cycles, up to which a recording gets a profile and a critical path unasked.
constexpr double most_traced_tile_cycles = 20e6;

RunOptions run_options_of(const Settings& settings) {
  RunOptions options = settings.run;
  const Context& context = settings.context;
  options.stop = context.stop;
  options.progress = [&context, milestone = settings.milestone.get()](Cycle cycle) {
    context.progress([cycle, milestone] {
      const std::string more =
          milestone != nullptr ? ", " + milestone->words(milestone->gauge.value) : "";
      return "cycle " + grouped(cycle) + more;
    });
  };
  return options;
}

Run observe(const Simulation& simulation, const Settings& settings) {
  const Image& image = image_of(simulation);
  std::optional<analysis::Profiler> profiler;
  std::optional<analysis::PathFinder> finder;
  std::optional<analysis::Tracer> tracer;
  std::vector<Observer*> observers;
  if (settings.watch.profile) observers = {&profiler.emplace(image), &finder.emplace(image)};
  if (settings.watch.trace) observers.push_back(&tracer.emplace(image, *settings.watch.trace));

  Result result = settings.run_once(simulation, std::move(observers));
  RunSummary summary = summarize(result, settings.compile);
  if (profiler) summary.profile = std::make_shared<analysis::Profile>(profiler->take());
  if (finder) summary.critical_path = std::make_shared<analysis::CriticalPath>(finder->take());
  if (tracer) summary.timeline = std::make_shared<analysis::Timeline>(tracer->take());
  return {std::move(result), std::move(summary)};
}

void replay_run(const Simulation& simulation, const Settings& settings, Run& run) {
  const Watch& watch = settings.watch;
  const Image& image = image_of(simulation);
  const Grid<std::uint32_t>& grid = image.kind_of;
  if (watch.centre && !grid.contains(*watch.centre)) {
    fail_value("--focus", fmt::format("{},{}", watch.centre->x, watch.centre->y),
               fmt::format("a PE of this {} × {} fabric", grid.width, grid.height));
  }
  replay::Request request{run_options_of(settings), watch.centre, watch.last_state,
                          watch.recording};
  std::optional<analysis::Profiler> profiler;
  std::optional<analysis::PathFinder> finder;
  const double tile_cycles =
      static_cast<double>(grid.cells.size()) * static_cast<double>(run.summary.cycles);
  if (watch.recording && !watch.profile && tile_cycles <= most_traced_tile_cycles)
    request.observers = {&profiler.emplace(image), &finder.emplace(image)};

  run.summary.replay = replay::look_again(simulation, run.result, request);
  if (!profiler || !finder || !run.summary.replay) return;
  run.summary.profile = std::make_shared<analysis::Profile>(profiler->take());
  run.summary.critical_path = std::make_shared<analysis::CriticalPath>(finder->take());
}

}  // namespace

SourceSearch Settings::search() const {
  SourceSearch search = search_of(compile);
  search.on_open = [files = context.files, log = context.log,
                    logged = std::set<std::string>{}](const OpenedSource& opened) mutable {
    files->enter_source(opened.source);
    if (logged.insert(opened.source->name).second) log("opened " + opened.source->name);
  };
  return search;
}

Result Settings::run_once(const Simulation& simulation, std::vector<Observer*> observers) const {
  check_same_job(context);
  Result result = run_with(simulation, run_options_of(*this),
                           {std::move(observers), context.ranks, context.claim_memory,
                            milestone ? &milestone->gauge : nullptr});
  context.log(skipping_text(outcome_of(result)));
  return result;
}

Run run_job(Simulation simulation, const Settings& settings) {
  Run run = observe(simulation, settings);
  run.summary.shows_counts = settings.shows_counts;
  if (settings.watch.last_state || settings.watch.recording) replay_run(simulation, settings, run);
  const Status status = run.result.status();
  if (settings.shakes > 0 && status != Status::interrupted && status != Status::cycle_limit) {
    shake(simulation, run.result, settings, run.summary);
  }
  return run;
}

}  // namespace weft::commands
