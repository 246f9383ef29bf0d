// All that can be said of a program without running it.
#pragma once

#include <string>
#include <vector>

#include "commands/run/experiment.hpp"
#include "languages/tungsten/listing.hpp"

namespace weft::commands {

/// One kernel, as compiled for one set of params.
struct KernelSummary {
  std::string name;
  std::string file;
  std::int64_t pes = 0;
  std::vector<std::string> regions;  ///< Those through which the host can address it.
  Budget budget;
  std::vector<Symbol> symbols;                ///< If the map was asked for.
  std::vector<tungsten::ListedLine> listing;  ///< Likewise.
  bool is_csl = false;
};

struct CheckResult {
  ProgramSummary summary;
  std::vector<KernelSummary> kernels;
  std::vector<Diagnostic> diagnostics;
};

/// What `weft check` says.
Report check_report(const CheckResult& checked);

/// A picture of a program's routes, with a panel for each color. Of a large fabric it shows the
/// rows and columns round the places where the routes change, so its size does not grow.
std::string routes_svg(const Image& image);

}  // namespace weft::commands
