// What each task of a kernel may do that something else could be waiting for.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "image/image.hpp"

namespace weft::analysis {

struct Deed {
  enum class Kind : std::uint8_t {
    send,  ///< These three are of a color.
    receive,
    write_route,
    push,  ///< These two are of a FIFO.
    pop,
    activate,  ///< These two are of a task.
    unblock,
    free_host,  ///< It lets the host give the PE its next command.
  };
  /// Only the run can tell.
  static constexpr int any = -1;

  Kind kind = Kind::send;
  int what = 0;

  friend auto operator<=>(const Deed&, const Deed&) = default;
};

/// What an operation's action does, if anything.
std::optional<Deed> deed_of(Word action);

/// Code that the main thread starts at: a task, or a function that the host launches.
struct Routine {
  int task = 0;  ///< Indexes Kernel::tasks, or is `control_task`.
  const Export* launch = nullptr;
  /// With those of the functions that it calls. Each has its instruction, or -1 for the wavelet
  /// that starts the task.
  std::multimap<Deed, std::int32_t> deeds;
};

struct KernelDeeds {
  /// The kernel must outlive it.
  KernelDeeds(const Kernel& kernel, const MachineSpec& machine);

  std::vector<Routine> routines;
};

}  // namespace weft::analysis
