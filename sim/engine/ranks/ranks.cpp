#include "engine/ranks/ranks.hpp"

#include <algorithm>
#include <cstdlib>

#include <string_view>
#include "engine/ranks/mpi_ranks.hpp"

namespace weft::engine {
namespace {

/// Starting MPI takes a good part of a second, so a process on its own does not.
bool started_with_others() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}, [](const char* name) {
    const char* size = std::getenv(name);
    return size != nullptr && std::string_view(size) != "1";
  });
}

}  // namespace

Ranks& lone_rank() {
  static Ranks alone;
  return alone;
}

std::unique_ptr<Ranks> join_launch() {
  return started_with_others() ? join_mpi() : std::make_unique<Ranks>();
}

}  // namespace weft::engine
