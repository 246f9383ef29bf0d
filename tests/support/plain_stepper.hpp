// The engine's oracle. It visits every tile in every cycle and advances it by that one cycle, so
// it has no agenda, no windows, no threads, no wake-ups and no core that works ahead. It also
// turns off Setup::fast_paths, so routers and cores do everything by their general rules.
#pragma once

#include <string>

#include "engine/engine.hpp"

namespace weft::test {

engine::Outcome run_plain(const Image& image, Setup setup = {}, Cycle max_cycles = 1'000'000);

/// Says what differs between two outcomes of one image, in any cycle count or any bit of memory.
/// Empty if nothing does.
std::string differences(const Image& image, const engine::Outcome& a, const engine::Outcome& b);

/// Runs the engine on 1, 2 and 5 threads and on 2 and 3 ranks, with the shortest windows and epochs
/// and eager fast-forwarding too, and says how it differs from the plain stepper. Empty if it does
/// not.
std::string differences_from_plain(const Image& image, const Setup& setup = {},
                                   Cycle max_cycles = 1'000'000);

}  // namespace weft::test
