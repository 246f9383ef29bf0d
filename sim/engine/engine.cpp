#include "engine/engine.hpp"

#include <algorithm>

#include "base/computer.hpp"
#include "base/stopwatch.hpp"
#include "engine/outcome.hpp"
#include "engine/sampling.hpp"
#include "engine/scheduler.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::engine {
namespace {

/// Observers hear of all that happens, and of one thing at a time. And threads share out rows, so a
/// single row has no use for a second.
int useful_threads(const Image& image, const Setup& setup, const Options& options) {
  return setup.observers.empty() && image.kind_of.height > 1 ? worthwhile_threads(options.threads)
                                                             : 1;
}

std::shared_ptr<Part> load(const Image& image, const Setup& setup, Ranks& ranks, Workers& workers,
                           const Options& options) {
  auto part = std::make_shared<Part>(image, setup, ranks);
  fabric::Fabric& fabric = part->fabric;
  const auto needed = static_cast<std::int64_t>(fabric.bytes());
  const auto usable = static_cast<std::int64_t>(usable_memory() / ranks.count_here());
  if (needed <= usable && options.claim_memory) options.claim_memory(fabric.bytes());
  const bool fits = needed <= usable && fabric.allocate();
  const auto [all_fit, least_usable, negated_most] = ranks.least({fits, usable, -needed});
  if (all_fit == 0) {
    throw Error(error(Code{"fabric-memory"}, {},
                      "this {} × {} fabric needs {} of memory{}, and Weft cannot get that "
                      "much of the {} that it may use here",
                      image.kind_of.width, image.kind_of.height,
                      format_bytes(static_cast<double>(-negated_most)),
                      ranks.count() > 1 ? " on each rank" : "",
                      format_bytes(static_cast<double>(least_usable)))
                    .with_note("use fewer PEs or smaller arrays, or split the run over more "
                               "computers with mpirun"));
  }
  workers.run(fabric.rows().size(), [&](int row) { fabric.load_row(fabric.rows().begin + row); });
  return part;
}

/// How far a core may work ahead of its router: far enough to make a visit worthwhile, and near
/// enough for all the tiles together to answer Ctrl-C within a second or two.
Tick run_ahead(const Image& image) {
  const auto tiles = static_cast<std::int64_t>(image.kind_of.cells.size());
  return static_cast<Tick>(std::clamp<std::int64_t>((std::int64_t{1} << 27) / tiles, 1024, 65536));
}

/// A loaded fabric, with all that steps and watches it.
struct Runner {
  Runner(const Image& image, const Setup& setup, Ranks& ranks, const Options& wanted)
      : options(wanted),
        workers(useful_threads(image, setup, options)),
        part(load(image, setup, ranks, workers, options)) {
    if (!setup.observers.empty()) probe.emplace(part->fabric);
  }

  /// Steps until nothing is booked before the limit, which a fault brings forward. Returns false if
  /// it was interrupted first.
  bool advance(Cycle limit) {
    const Tick ahead = run_ahead(part->fabric.image());
    const Cycle& epoch = part->fabric.world().epoch;
    for (;;) {
      const bool goes_on = options.stop == nullptr || !*options.stop;
      const auto [next, last, all_go_on] = part->ranks.least(
          {scheduler.next_tick(now), scheduler.first_fault().value_or(limit - 1), goes_on});
      limit = std::min(limit, last + 1);
      if (next >= never || epoch + next >= limit) return true;
      if (all_go_on == 0) return false;
      now = static_cast<Tick>(next);
      if (options.progress) options.progress(epoch + now);

      if (now > options.epoch_ticks) {
        const Tick shift = (now - 1) / Agenda::wheel_size * Agenda::wheel_size;
        scheduler.shift_epoch(shift);
        now -= shift;
      }
      const auto end = static_cast<Tick>(std::min<Cycle>(limit - epoch, now + ahead));
      now = scheduler.run_window(now, end);
    }
  }

  const Options& options;
  Workers workers;
  std::shared_ptr<Part> part;
  Scheduler scheduler{*part, workers, options.grain};
  std::optional<fabric::Probe> probe;
  Tick now = 0;  ///< The first tick that has not been stepped.
};

Outcome run_until(const Image& image, const Setup& setup, Cycle limit, const Options& options) {
  Runner runner(image, setup, setup.observers.empty() ? *options.ranks : lone_rank(), options);
  const Stopwatch stopwatch;
  const bool completed = runner.advance(limit);
  const double seconds = stopwatch.seconds();

  Outcome outcome = read_outcome(runner.part, runner.scheduler.journal(), limit, !completed);
  if (runner.probe) runner.probe->finish(outcome.cycles);
  outcome.seconds = seconds;
  return outcome;
}

}  // namespace

Outcome run(const Image& image, const Setup& setup, const Options& options) {
  Outcome outcome = run_until(image, setup, options.max_cycles, options);
  if (!outcome.fault) return outcome;

  // Other tiles have run past the fault. A second run that stops there gives the state of its
  // cycle.
  const Cycle limit = std::min(outcome.fault->cycle + 1, options.max_cycles);
  const double seconds = outcome.seconds;
  outcome = {};
  outcome = run_until(image, setup, limit, options);
  outcome.seconds += seconds;
  return outcome;
}

bool sample(const Image& image, const Setup& setup, const Options& options, Cycle first,
            const Sampler& sampler) {
  Runner runner(image, setup, lone_rank(), options);
  Cycle shown = first;
  for (std::optional<Cycle> next = first; next; next = sampler(runner.part->fabric, shown)) {
    shown = *next;
    if (!runner.advance(shown)) return false;
  }
  if (!runner.probe) return true;
  // run() steps the cycle of a fault too, and observers must hear the same from both.
  if (!runner.advance(std::min(shown + 1, options.max_cycles))) return false;
  runner.probe->finish(shown);
  return true;
}

}  // namespace weft::engine
