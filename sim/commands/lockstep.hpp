// Keeping the ranks of a launch to one job. Each reads its own command line and its own files,
// perhaps on another computer, so they compare them before a run, and pool their errors after it.
#pragma once

#include <optional>
#include <vector>

#include "commands/command.hpp"

namespace weft::commands {

/// The context for one of several ranks: it knows what the rank was told, and notes what it reads.
Context in_lockstep(Context context, const Command& command, const Options& options,
                    const Arguments& arguments);

/// Throws Error, on every rank, unless all were told the same and have read the same so far.
void check_same_job(const Context& context);

/// A rank's last call, with the Error that stopped it, if any. Gives that of the first rank which
/// failed for a reason of its own. It names the rank, unless all failed alike.
std::optional<Error> leave_ranks(engine::Ranks& ranks, const std::optional<Error>& failure);

}  // namespace weft::commands
