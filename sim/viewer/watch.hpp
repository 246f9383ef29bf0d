// Looks at a run by running it again: a simulation gives the same cycles every time.
#pragma once

#include <optional>
#include <string>

#include "report/report.hpp"
#include "weft/weft.hpp"

namespace weft::viewer {

/// A run that has ended, and how to repeat it.
struct Rerun {
  const Simulation* simulation = nullptr;
  const Result* result = nullptr;
  RunOptions options;
  Coord centre;  ///< Of the PEs that are shown in detail, if the fabric is too large for all.
};

/// Where the PEs stood when the run ended or was stopped. None if this is interrupted.
std::optional<report::Report> last_state(const Rerun& rerun);

/// The whole run, as JSON for the page. None if this is interrupted.
std::optional<std::string> record(const Rerun& rerun);

}  // namespace weft::viewer
