#include "engine/ranks/ranks.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/diagnostic.hpp"
#include "engine/ranks/mpi_ranks.hpp"

namespace weft::engine {
namespace {

thread_local Ranks* on_this_thread = nullptr;

std::unique_ptr<Ranks>& current() {
  static auto ranks = std::make_unique<Ranks>();
  return ranks;
}

/// Starting MPI takes a good part of a second, so a process on its own does not.
bool started_with_others() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}, [](const char* name) {
    const char* size = std::getenv(name);
    return size != nullptr && std::string_view(size) != "1";
  });
}

}  // namespace

Ranks& default_ranks() { return on_this_thread != nullptr ? *on_this_thread : *current(); }

UseRanks::UseRanks(Ranks& ranks) : before_(std::exchange(on_this_thread, &ranks)) {}

UseRanks::~UseRanks() { on_this_thread = before_; }

Launch::Launch() {
  if (started_with_others()) current() = join_mpi();
}

Launch::~Launch() { current() = std::make_unique<Ranks>(); }

}  // namespace weft::engine
