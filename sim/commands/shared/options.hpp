// The options of the commands that compile and run, each group with the function that reads it.
#pragma once

#include "commands/command.hpp"
#include "commands/shared/job.hpp"

namespace weft::commands {

inline constexpr Option threads_option{"--threads", "N",
                                       "Host threads; they change no result (one for each core)"};
int read_threads(const Arguments& arguments);

/// -I, --machine and --tune.
Options compile_options();
Option tune_option();
/// --threads, --max-cycles, --every-cycle, --counts, --strict and --shake.
Options run_options();
Option every_cycle_option();
/// Reads whichever of those there are. They override what the settings hold already.
void read_settings(const Arguments& arguments, const Context& context, Settings& settings);

ExitCode exit_code_of(Status status, bool differs);
inline ExitCode exit_code_of(const RunSummary& run) {
  return exit_code_of(run.status, run.differs);
}

}  // namespace weft::commands
