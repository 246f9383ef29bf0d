// Steps a run, and skips what repeats. README.md explains how.
#pragma once

#include "engine/forward/skipping.hpp"
#include "engine/stepper.hpp"

namespace weft::engine::forward {

/// Takes the run as far towards the limit as it can be of use. The caller steps whatever is left.
Skipping fast_forward(Stepper& stepper, Cycle limit);

}  // namespace weft::engine::forward
