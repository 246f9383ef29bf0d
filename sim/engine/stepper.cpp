#include "engine/stepper.hpp"

#include <algorithm>

#include "base/computer.hpp"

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

}  // namespace

Stepper::Stepper(const Image& image, const Setup& setup, Ranks& ranks, const Options& wanted)
    : options(wanted),
      workers(useful_threads(image, setup, options)),
      part(load(image, setup, ranks, workers, options)) {
  if (!setup.observers.empty()) probe.emplace(part->fabric);
}

Tick Stepper::run_ahead() const {
  if (options.trial.eager) return Agenda::wheel_size;
  const auto tiles = std::ssize(part->fabric.image().kind_of.cells);
  return static_cast<Tick>(std::clamp<std::int64_t>((std::int64_t{1} << 27) / tiles, 1024, 65536));
}

Stepper::Step Stepper::step(Cycle limit) {
  const Cycle& epoch = part->fabric.world().epoch;
  const bool goes_on = !is_interruptible || !is_told_to_stop();
  const auto [next, last, all_go_on] = part->ranks.least(
      {scheduler.next_tick(now), scheduler.first_fault().value_or(limit - 1), goes_on});
  limit = std::min(limit, last + 1);
  if (next >= never || epoch + next >= limit) return Step::none_left;
  if (all_go_on == 0) return Step::interrupted;
  now = static_cast<Tick>(next);
  if (Gauge* gauge = options.gauge; gauge != nullptr && part->own.contains(gauge->pe.y))
    gauge->value = fabric::load(part->fabric.tile(gauge->pe)->memory() + gauge->address, Type::raw);
  if (options.progress) options.progress(epoch + now);

  if (now > options.epoch_ticks) {
    const Tick shift = (now - 1) / Agenda::wheel_size * Agenda::wheel_size;
    scheduler.shift_epoch(shift);
    now -= shift;
  }
  const Tick farthest = now + run_ahead();
  now = scheduler.run_window(now, static_cast<Tick>(std::min<Cycle>(limit - epoch, farthest)));
  return Step::taken;
}

void Stepper::move_to(Cycle cycle) {
  const Cycle& epoch = part->fabric.world().epoch;
  while (cycle - epoch > std::max(options.epoch_ticks, Agenda::wheel_size)) {
    const auto ticks = static_cast<Tick>(std::min<Cycle>(cycle - epoch - 1, never / 4));
    scheduler.shift_epoch(ticks / Agenda::wheel_size * Agenda::wheel_size);
  }
  now = static_cast<Tick>(cycle - epoch);
}

bool Stepper::advance(Cycle limit) {
  Step last = Step::taken;
  while (last == Step::taken) last = step(limit);
  return last == Step::none_left;
}

}  // namespace weft::engine
