#include "engine/host/hosted_run.hpp"

#include "base/stopwatch.hpp"
#include "engine/outcome.hpp"

namespace weft::engine {

bool HostedRun::catch_up(Goal goal) {
  const Stopwatch stopwatch;
  interrupted_ = !conductor_.advance(limit_, goal);
  seconds_ += stopwatch.seconds();
  return conductor_.has_caught_up() || (goal == Goal::answer && conductor_.has_launched());
}

Outcome HostedRun::finish() {
  HostsEnding ending{Ending::cycle_limit, limit_};
  if (conductor_.has_caught_up()) ending = {Ending::finished, conductor_.pause()};
  if (conductor_.is_stuck()) ending = {Ending::deadlock, conductor_.pause()};
  Outcome outcome = read_outcome(stepper_.part, stepper_.scheduler.journal(), ending.cycles,
                                 interrupted_, ending);
  if (stepper_.probe) stepper_.probe->finish(outcome.cycles);
  outcome.seconds = seconds_;
  outcome.skipping = conductor_.skipping();
  outcome.host = conductor_.end(outcome.cycles);
  return outcome;
}

std::shared_ptr<const Memories> HostedRun::memories() const { return memories_of(stepper_.part); }

}  // namespace weft::engine
