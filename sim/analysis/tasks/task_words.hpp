// Tasks and queues, in the words of a program that names them. Only here does the analysis name a
// builtin of CSL.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/tasks/holdup.hpp"

namespace weft::analysis {

/// "task `step`", "the launch of `main`", "a control task"
std::string name_task(const Kernel& kernel, const TileState& state, int task);
std::string name_routine(const Kernel& kernel, const Routine& routine);
/// "send on color 3", "activate task `step`"
std::string name_deed(const Kernel& kernel, Deed deed);
/// The queue of a socket, if the program has named one.
std::optional<int> queue_named(const Kernel& kernel, int socket, bool sends);
/// "color 3 (input queue 2)", or "color 3"
std::string name_socket(const Kernel& kernel, int socket, bool sends);
/// Follows the name of a routine: "is active, but blocked".
std::string name_status(const Kernel& kernel, const TileState& state, const Routine& routine);
/// As name_activity(): "waits at pe.csl:9, in task `step`, to receive on color 3".
std::string name_task_activity(const Kernel& kernel, const TileState& state,
                               const ThreadState& thread, std::string_view verb);
/// "; it would then activate task `step`", or nothing.
std::string name_sequel(const Kernel& kernel, const ThreadState& thread);

/// Follows the name of the PE, for a holdup that has steps and is not under way.
std::string holdup_headline(const Kernel& kernel, const TileState& state, const Holdup& holdup);
/// A line for each of its steps, and then for what the last one lacks.
std::vector<std::string> holdup_lines(const Kernel& kernel, const KernelDeeds& deeds,
                                      const TileState& state, const Holdup& holdup);

inline constexpr std::string_view microthread_hint =
    "an operation runs on the microthread with the number of its output queue, or else of its "
    "first input queue, unless `.ut_id` names another";

}  // namespace weft::analysis
