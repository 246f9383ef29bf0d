// Ranks over MPI.
#pragma once

#include <memory>

#include "engine/ranks/ranks.hpp"

namespace weft::engine {

/// Starts MPI, which ends with the result. Throws Error if Weft was built without it.
std::unique_ptr<Ranks> join_mpi();

}  // namespace weft::engine
