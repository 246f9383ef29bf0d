#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/computer.hpp"
#include "engine/outcome.hpp"
#include "engine/sampling.hpp"
#include "engine/scheduler.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::engine {
namespace {

void load(Part& part, Workers& workers, const Options& options) {
  fabric::Fabric& fabric = part.fabric;
  const auto needed = static_cast<std::int64_t>(fabric.bytes());
  const auto usable = static_cast<std::int64_t>(usable_memory() / part.ranks.count_here());
  if (needed <= usable && options.claim_memory) options.claim_memory(fabric.bytes());
  const bool fits = needed <= usable && fabric.allocate();
  const auto [all_fit, least_usable, negated_most] = part.ranks.least({fits, usable, -needed});
  if (all_fit == 0) {
    const Grid<std::uint32_t>& kinds = fabric.image().kind_of;
    throw Error(
        error(
            Code{"fabric-memory"}, {},
            fmt::format("this {} × {} fabric needs {} of memory{}, and Weft cannot get that "
                        "much of the {} that it may use here",
                        kinds.width, kinds.height, format_bytes(static_cast<double>(-negated_most)),
                        part.ranks.count() > 1 ? " on each rank" : "",
                        format_bytes(static_cast<double>(least_usable))))
            .with_note("use fewer PEs or smaller arrays, or split the run over more "
                       "computers with mpirun"));
  }
  workers.run(fabric.rows().size(), [&](int row) { fabric.load_row(fabric.rows().begin + row); });
}

/// Threads share out rows, so a single row has no use for a second.
int useful_threads(const Image& image, const Options& options) {
  return image.kind_of.height > 1 ? options.threads : 1;
}

/// How far a core may work ahead of its router: far enough to make a visit worthwhile, and near
/// enough for all the tiles together to answer Ctrl-C within a second or two.
Tick run_ahead(const Image& image) {
  const auto tiles = static_cast<std::int64_t>(image.kind_of.cells.size());
  return static_cast<Tick>(std::clamp<std::int64_t>((std::int64_t{1} << 27) / tiles, 1024, 65536));
}

/// Steps until nothing is booked before the limit, which a fault brings forward. Returns false if
/// it was interrupted first. `now` is the first tick that has not been stepped.
bool advance(Scheduler& scheduler, const Part& part, Tick& now, Cycle limit,
             const Options& options) {
  const Tick ahead = run_ahead(part.fabric.image());
  const Cycle& epoch = part.fabric.world().epoch;
  for (;;) {
    const bool goes_on = options.stop == nullptr || !*options.stop;
    const auto [next, last, all_go_on] = part.ranks.least(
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

Outcome run_until(const Image& image, const Setup& setup, Cycle limit, const Options& options) {
  Workers workers(useful_threads(image, options));
  const auto part = std::make_shared<Part>(image, setup, *options.ranks);
  load(*part, workers, options);
  std::optional<fabric::Probe> probe;
  if (!setup.observers.empty()) probe.emplace(part->fabric);
  Scheduler scheduler(*part, workers, options.grain);
  const auto start = std::chrono::steady_clock::now();
  Tick now = 0;
  const bool completed = advance(scheduler, *part, now, limit, options);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  Outcome outcome = read_outcome(part, scheduler.journal(), limit, !completed);
  if (probe) probe->finish(outcome.cycles);
  outcome.seconds = elapsed.count();
  return outcome;
}

/// Observers hear of all that happens, and of one thing at a time.
Options suited_to(const Setup& setup, Options options) {
  if (setup.observers.empty()) return options;
  options.threads = 1;
  options.ranks = &lone_rank();
  return options;
}

}  // namespace

Outcome run(const Image& image, const Setup& setup, const Options& wanted) {
  const Options options = suited_to(setup, wanted);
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

bool sample(const Image& image, const Setup& setup, const Options& wanted, Cycle first,
            const Sampler& sampler) {
  const Options options = suited_to(setup, wanted);
  Workers workers(useful_threads(image, options));
  Part part(image, setup, lone_rank());
  load(part, workers, options);
  std::optional<fabric::Probe> probe;
  if (!setup.observers.empty()) probe.emplace(part.fabric);
  Scheduler scheduler(part, workers, options.grain);
  Tick now = 0;
  Cycle shown = first;
  for (std::optional<Cycle> next = first; next; next = sampler(part.fabric, shown)) {
    shown = *next;
    if (!advance(scheduler, part, now, shown, options)) return false;
  }
  if (probe) probe->finish(shown);
  return true;
}

}  // namespace weft::engine
