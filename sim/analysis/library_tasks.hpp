// Libraries that work in a task of their own, as one of collectives does.
//
// The user's call only sets such a task going. When that goes wrong, the library's lines and routes
// mean nothing to the user. So a report names the call that each PE made last, and says which PEs
// are still within theirs. No library is known here by name.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/hang/live_fabric.hpp"
#include "analysis/tasks/calls.hpp"

namespace weft::analysis {

bool is_library_task(const Kernel& kernel, const Routine& routine);
/// Whether some kernel has a library's task in the file of this span.
bool is_of_library_with_task(const Image& image, const Span& span);

class LibraryTasks {
 public:
  /// The fabric must outlive it.
  LibraryTasks(const LiveFabric& fabric, std::shared_ptr<const engine::Memories> memories)
      : fabric_(fabric), memories_(std::move(memories)) {}

  /// The library's task that has begun the operation at `pc`. It indexes Kernel::tasks.
  std::optional<int> task_with_operation(Coord pe, std::int32_t pc) const;
  /// What the task has left undone on a PE, if anything: "3 of 4 wavelets received".
  std::optional<std::string> unfinished(Coord pe, int task) const;

  /// The user's call that last set the task going.
  Span call_of(Coord pe, int task);
  /// The user's call on whose behalf the PE has come to the library's instruction `pc`.
  Span call_behind(Coord pe, std::int32_t pc);

  /// Of the PEs in the row or the column along which `pe` works, a line for each group that stands
  /// alike in its use of the task.
  std::vector<std::string> standing(Coord pe, int task);
  /// Why a PE that lacks a route has not made the call that writes it, unless it just did not.
  std::optional<std::string> why_no_call(const DeadEnd& end) const;

 private:
  /// Null unless it is a library's.
  const Routine* routine_of(Coord pe, int task) const;
  /// The ports that the task's colors now use.
  PortSet ports_of(Coord pe, int task) const;
  Span latest_call(Coord pe, const LibraryCalls::Goal& is_goal);

  const LiveFabric& fabric_;
  std::shared_ptr<const engine::Memories> memories_;
  std::map<const Kernel*, LibraryCalls> calls_;
};

}  // namespace weft::analysis
