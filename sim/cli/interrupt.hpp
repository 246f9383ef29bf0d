// Turns Ctrl-C into a request that a run can answer by stopping and reporting its state.
#pragma once

#include <atomic>

namespace weft::cli {

/// Catches SIGINT and SIGTERM from now on, and gives the flag that they raise. If the work has not
/// stopped, the process ends at once on another a second or more later, or ten seconds after a
/// SIGTERM.
const std::atomic<bool>& watch_for_interrupts();

}  // namespace weft::cli
