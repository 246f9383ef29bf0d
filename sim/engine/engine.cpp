#include "engine/engine.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "engine/forward/forwarder.hpp"
#include "engine/outcome.hpp"
#include "engine/sampling.hpp"
#include "engine/stepper.hpp"

namespace weft::engine {
namespace {

Outcome run_until(const Image& image, const Setup& setup, Cycle limit, const Options& options) {
  const bool splits = setup.observers.empty() && image.machine.fabric.wrap_y == 0;
  Stepper stepper(image, setup, splits ? *options.ranks : lone_rank(), options);
  const Stopwatch stopwatch;
  const Skipping skipping = forward::fast_forward(stepper, limit);
  const bool completed = skipping.rows.followers > 0 || stepper.advance(limit);
  const double seconds = stopwatch.seconds();

  Outcome outcome = read_outcome(stepper.part, stepper.scheduler.journal(), limit, !completed);
  if (stepper.probe) stepper.probe->finish(outcome.cycles);
  outcome.seconds = seconds;
  outcome.skipping = skipping;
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
  const LikeRows rows = outcome.skipping.rows;
  outcome = {};
  outcome = run_until(image, setup, limit, options);
  outcome.seconds += seconds;
  outcome.skipping.rows = rows;
  return outcome;
}

bool sample(const Image& image, const Setup& setup, const Options& options, Cycle first,
            const Sampler& sampler) {
  Stepper stepper(image, setup, lone_rank(), options);
  Cycle shown = first;
  for (std::optional<Cycle> next = first; next; next = sampler(stepper.part->fabric, shown)) {
    shown = *next;
    if (!stepper.advance(shown)) return false;
  }
  if (!stepper.probe) return true;
  // run() steps the cycle of a fault too, and observers must hear the same from both.
  if (!stepper.advance(std::min(shown + 1, options.max_cycles))) return false;
  stepper.probe->finish(shown);
  return true;
}

}  // namespace weft::engine
