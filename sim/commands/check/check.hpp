// All that can be said of a program without running it.
#pragma once

#include <string>
#include <vector>

#include "commands/run/experiment.hpp"
#include "languages/tungsten/listing.hpp"

namespace weft::commands {

struct CheckRequest {
  Experiment experiment;
  bool map = false;
  bool listing = false;
};

/// One kernel, as compiled for one set of params.
struct KernelSummary {
  std::string name;
  std::string file;
  std::int64_t pes = 0;
  std::vector<std::string> regions;  ///< Those through which the host can address it.
  Budget budget;
  std::vector<Symbol> symbols;                ///< If the map was asked for.
  std::vector<tungsten::ListedLine> listing;  ///< Likewise.
};

struct CheckResult {
  Program program;
  ProgramSummary summary;
  std::vector<KernelSummary> kernels;
  std::vector<Diagnostic> diagnostics;
};

/// Throws Error for a program that could not run.
CheckResult check(const CheckRequest& request);

}  // namespace weft::commands
