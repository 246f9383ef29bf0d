// The files that scripts look for after a run: `sim.log` and `sim_stats.json`.
#pragma once

#include <filesystem>

#include "commands/shared/run_report.hpp"
#include "engine/engine.hpp"

namespace weft::sdk {

/// `seconds` is how long the run lasted, with the script's own work. Returns what could not be
/// written, which is no reason for the run to fail.
std::vector<Diagnostic> write_logs(const std::filesystem::path& folder,
                                   const commands::RunSummary& summary,
                                   const engine::Outcome& outcome, double seconds);

}  // namespace weft::sdk
