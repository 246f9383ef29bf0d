// Reads each file of published figures, and runs the programs that rebuild them.
#pragma once

#include <exception>
#include <vector>

#include "commands/validate/validate.hpp"

namespace weft::commands {

/// A program did not finish, or gave a wrong answer, so its cycles mean nothing.
struct BrokenRun : std::exception {
  explicit BrokenRun(const RunSummary& run) : status(run.status), diagnostics(run.diagnostics) {}

  Status status;
  std::vector<Diagnostic> diagnostics;
};

/// Throws BrokenRun, or Error for bad input.
std::vector<FigureSet> run_published_programs(const Settings& settings);

}  // namespace weft::commands
