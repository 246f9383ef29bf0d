// Steps a run, and skips what repeats. README.md explains how.
#pragma once

#include "engine/forward/account.hpp"
#include "engine/forward/cutter.hpp"
#include "engine/forward/skipping.hpp"
#include "engine/stepper.hpp"

namespace weft::engine::forward {

/// Takes the run as far towards the limit as it can be of use. The caller steps whatever is left.
Skipping fast_forward(Stepper& stepper, Cycle limit);

/// Likewise for one part of a run, which follows no like rows. The parts share the last two.
void skip_periods(Stepper& stepper, Cycle limit, const SoftLimit& soft, Account& account,
                  Skipping& skipping);

}  // namespace weft::engine::forward
