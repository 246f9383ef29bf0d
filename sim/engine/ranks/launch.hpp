// Whether a launcher, such as mpirun or srun, started this process together with others. The answer
// comes from the environment, since MPI is slow to start and a task can start it only once.
#pragma once

#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/ranks/ranks.hpp"

namespace weft::engine {

struct Launch {
  std::string_view variable;  ///< The one that gave it away.
  int rank = 0;
  std::optional<int> tasks;  ///< Not every launcher tells.
};

/// Null for a variable that is not set.
using Environment = std::function<const char*(const char* name)>;

/// None for a process on its own, or for the one task of a launch.
std::optional<Launch> find_launch(const Environment& environment = std::getenv);

/// Starts MPI. Throws Error if Weft was built without it, or if it does not find the tasks that the
/// launcher promised.
std::unique_ptr<Ranks> join(const Launch& launch);

}  // namespace weft::engine
