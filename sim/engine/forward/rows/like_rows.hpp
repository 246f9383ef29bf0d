// Steps one row for all that are like it. README.md explains how.
#pragma once

#include "engine/forward/skipping.hpp"
#include "engine/stepper.hpp"

namespace weft::engine::forward {

/// Takes a fabric that has just been loaded to the end of its run, or else leaves it as it is.
LikeRows follow_like_rows(Stepper& stepper, Cycle limit);

}  // namespace weft::engine::forward
