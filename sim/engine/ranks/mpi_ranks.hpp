// Ranks over MPI. Only mpi_ranks.cpp knows of MPI, and it also builds without it.
#pragma once

#include <memory>

#include "engine/ranks/ranks.hpp"

namespace weft::engine {

/// Starts MPI, which ends with the result. Throws Error if Weft was built without it.
std::unique_ptr<Ranks> join_mpi();

}  // namespace weft::engine
