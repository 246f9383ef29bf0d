// Reads the outcome of a run from the tiles and the journals of every rank.
#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "engine/ranks/part.hpp"

namespace weft::engine {

/// Everything but the times, of a fabric that was stepped up to `limit` or until nothing moved.
Outcome read_outcome(const std::shared_ptr<Part>& part, fabric::Journal journal, Cycle limit,
                     bool interrupted);

}  // namespace weft::engine
