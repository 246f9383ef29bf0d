// Ranks that are threads of one process, so that tests can split a fabric without mpirun.
#pragma once

#include <functional>

#include "engine/ranks/ranks.hpp"

namespace weft::test {

/// Calls `body` on `count` threads at once, each with its rank.
void on_ranks(int count, const std::function<void(engine::Ranks&)>& body);

}  // namespace weft::test
