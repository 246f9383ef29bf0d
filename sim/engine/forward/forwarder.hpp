// Steps a run, and skips what repeats. README.md explains how.
#pragma once

#include <functional>

#include "engine/forward/account.hpp"
#include "engine/forward/skipping.hpp"
#include "engine/stepper.hpp"

namespace weft::engine::forward {

/// Takes the run as far towards the limit as it can be of use. The caller steps whatever is left.
Skipping fast_forward(Stepper& stepper, Cycle limit);

/// For a run whose limit is only a pause, at which there may turn out to be nothing to do.
struct SoftLimit {
  /// How far a replay may go, if all periods are like the one that has just been stepped.
  std::function<Cycle()> reach;
  /// Leaves out the pauses before this cycle, and gives the new limit.
  std::function<Cycle(Cycle)> pass_to;
};

/// Likewise for one part of a run, which follows no like rows. The parts share the last two.
void skip_periods(Stepper& stepper, Cycle limit, const SoftLimit& soft, Account& account,
                  Skipping& skipping);

}  // namespace weft::engine::forward
