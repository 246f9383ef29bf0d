// Reads the outcome of a run from the tiles and the journals of every rank.
#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "engine/ranks/part.hpp"

namespace weft::engine {

/// How a run ends that its host has ended, or has not let end.
struct HostsEnding {
  Ending ending = Ending::finished;
  Cycle cycles = 0;
};

std::shared_ptr<const Memories> memories_of(std::shared_ptr<Part> part);

/// Everything but the times, of a fabric that was stepped up to `limit` or until nothing moved.
Outcome read_outcome(const std::shared_ptr<Part>& part, fabric::Journal journal, Cycle limit,
                     bool interrupted, std::optional<HostsEnding> hosts = {});

}  // namespace weft::engine
