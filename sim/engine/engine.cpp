#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"
#include "engine/forward/forwarder.hpp"
#include "engine/host/hosted_run.hpp"
#include "engine/outcome.hpp"
#include "engine/stepper.hpp"

namespace weft::engine {
namespace {

Outcome run_until(const Image& image, const Setup& setup, Cycle limit, const Options& options) {
  if (setup.host) {
    HostedRun run(image, setup, limit, options);
    run.catch_up(Goal::rest);
    return run.finish();
  }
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

Outcome stopped_at_fault(Outcome outcome, const Image& image, const Setup& setup,
                         const Options& options) {
  if (!outcome.fault) return outcome;
  const Cycle limit = std::min(outcome.fault->cycle + 1, options.max_cycles);
  const double seconds = outcome.seconds;
  const LikeRows rows = outcome.skipping.rows;
  outcome = {};
  outcome = run_until(image, setup, limit, options);
  outcome.seconds += seconds;
  outcome.skipping.rows = rows;
  return outcome;
}

Outcome run(const Image& image, const Setup& setup, const Options& options) {
  return stopped_at_fault(run_until(image, setup, options.max_cycles, options), image, setup,
                          options);
}

}  // namespace weft::engine
