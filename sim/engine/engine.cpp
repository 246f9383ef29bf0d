#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"
#include "engine/forward/forwarder.hpp"
#include "engine/host/conductor.hpp"
#include "engine/outcome.hpp"
#include "engine/sampling.hpp"
#include "engine/session.hpp"
#include "engine/stepper.hpp"

namespace weft::engine {

/// A run with a host, up to a limit.
struct HostedRun {
  HostedRun(const Image& image, const Setup& setup, Cycle last, const Options& options)
      : stepper(image, setup, lone_rank(), options), limit(last) {}

  bool catch_up(Goal goal) {
    const Stopwatch stopwatch;
    interrupted = !conductor.advance(limit, goal);
    seconds += stopwatch.seconds();
    return conductor.has_caught_up() || (goal == Goal::answer && conductor.has_launched());
  }

  Outcome finish() {
    HostsEnding ending{Ending::cycle_limit, limit};
    if (conductor.has_caught_up()) ending = {Ending::finished, conductor.pause()};
    if (conductor.is_stuck()) ending = {Ending::deadlock, conductor.pause()};
    Outcome outcome =
        read_outcome(stepper.part, stepper.scheduler.journal(), ending.cycles, interrupted, ending);
    if (stepper.probe) stepper.probe->finish(outcome.cycles);
    outcome.seconds = seconds;
    outcome.skipping = conductor.skipping();
    outcome.host = conductor.end(outcome.cycles);
    return outcome;
  }

  Stepper stepper;
  Conductor conductor{stepper, true};
  Cycle limit;
  bool interrupted = false;
  double seconds = 0;
};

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

/// Other tiles have run past a fault. A second run that stops there gives the state of its cycle.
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

}  // namespace

Outcome run(const Image& image, const Setup& setup, const Options& options) {
  return stopped_at_fault(run_until(image, setup, options.max_cycles, options), image, setup,
                          options);
}

bool sample(const Image& image, const Setup& setup, const Options& options, Cycle first,
            const Sampler& sampler) {
  Stepper stepper(image, setup, lone_rank(), options);
  std::optional<Conductor> conductor;
  if (setup.host) conductor.emplace(stepper, false);
  const auto advance = [&](Cycle limit) {
    return conductor ? conductor->advance(limit) : stepper.advance(limit);
  };
  Cycle shown = first;
  for (std::optional<Cycle> next = first; next; next = sampler(stepper.part->fabric, shown)) {
    shown = *next;
    if (!advance(shown)) return false;
  }
  if (!stepper.probe) return true;
  // run() steps the cycle of a fault too, and observers must hear the same from both.
  if (!advance(std::min(shown + 1, options.max_cycles))) return false;
  stepper.probe->finish(shown);
  return true;
}

struct Session::State {
  const Image& image;
  Setup setup;
  Options options;
  std::unique_ptr<HostedRun> run =
      std::make_unique<HostedRun>(image, setup, options.max_cycles, options);
};

Session::Session(const Image& image, Setup setup, Options options)
    : state_(new State{image, std::move(setup), std::move(options)}) {}
Session::~Session() = default;

bool Session::catch_up(Goal goal) { return state_->run->catch_up(goal); }

Replies Session::take_replies() {
  return std::exchange(state_->run->conductor.calls().replies, {});
}

std::vector<Overrun> Session::take_overruns() {
  return std::exchange(state_->run->conductor.calls().overruns, {});
}

bool Session::is_done(std::size_t call) const {
  return !state_->run->conductor.calls().obstacle_to({.awaited = call});
}

std::shared_ptr<const Memories> Session::memories() const {
  return memories_of(state_->run->stepper.part);
}

Outcome Session::finish() {
  Outcome outcome = state_->run->finish();
  state_->run.reset();
  return stopped_at_fault(std::move(outcome), state_->image, state_->setup, state_->options);
}

}  // namespace weft::engine
