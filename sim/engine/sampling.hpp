// Runs an Image in stages, and shows the fabric between them.
#pragma once

#include <functional>
#include <optional>

#include "engine/engine.hpp"
#include "fabric/fabric.hpp"

namespace weft::engine {

/// Is shown the tiles exactly as a run limited to `cycle` leaves them. Returns the next, later
/// cycle that it wants to see, or none to end the run.
using Sampler = std::function<std::optional<Cycle>(const fabric::Fabric& fabric, Cycle cycle)>;

/// Runs in this process alone, and as far as the sampler asks. If that is to the cycle at which
/// run() ends with these options, observers hear what they would from run(). Returns false if it
/// was interrupted.
bool sample(const Image& image, const Setup& setup, const Options& options, Cycle first,
            const Sampler& sampler);

}  // namespace weft::engine
