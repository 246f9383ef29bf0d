// Why a PE that runs tasks has not done something.
//
// The search goes backward. It starts at the tasks that would do the deed, and goes on to those
// that would activate or unblock them, until it meets something that is under way:
//
//     `finish` would send  <-  `step` would activate `finish`  <-  a receive would activate `step`
//
// The cause then lies wherever that receive's wait ends. If nothing is under way, it lies here.
#pragma once

#include <optional>
#include <vector>

#include "analysis/tasks/deeds.hpp"
#include "fabric/observe/snapshot.hpp"

namespace weft::analysis {

enum class TaskStatus : std::uint8_t {
  running,
  ready,
  held,     ///< It is active, or has a wavelet, but is blocked.
  blocked,  ///< And has nothing to start it either.
  unstarted,
  ended,  ///< It has run at least once.
};

TaskStatus status_of(const Kernel& kernel, const TileState& state, int task);
/// A launch has run only if it is the host's latest.
TaskStatus status_of(const Kernel& kernel, const TileState& state, const Routine& routine);
/// Whether the main thread is within a task.
bool is_in_task(const Kernel& kernel, const TileState& state);

struct Holdup {
  struct Step {
    const Routine* routine = nullptr;
    Deed deed;
    std::int32_t pc = -1;
  };
  /// The first would do the deed, and each further one would let the one before it start. Empty if
  /// a thread is doing the deed, or if no code does.
  std::vector<Step> steps;
  // At most one of these is what the steps wait for.
  std::optional<int> thread;     ///< Indexes TileState::threads.
  std::optional<int> data_task;  ///< It lacks only a wavelet.

  bool is_under_way() const { return thread || data_task; }
};

Holdup find_holdup(const Kernel& kernel, const KernelDeeds& deeds, const TileState& state,
                   Deed wanted);

}  // namespace weft::analysis
