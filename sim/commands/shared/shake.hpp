// Finds programs that work only by lucky timing or deep queues, by rerunning them with seeded
// delays and the shallowest queues.
#pragma once

#include "commands/shared/job.hpp"

namespace weft::commands {

/// Compares each rerun's ending, symbols and streams with the `plain` run's, until one differs.
/// Adds what it finds to the summary.
void shake(const Simulation& simulation, const Result& plain, const Settings& settings,
           RunSummary& summary);

}  // namespace weft::commands
