// A timeline in the JSON trace format that Perfetto opens. The format knows only seconds, so one
// cycle is written as one microsecond, and the trace's first track says so.
#pragma once

#include <string>

#include "analysis/timeline/timeline.hpp"
#include "commands/report.hpp"

namespace weft::commands {

std::string trace_file(const analysis::Timeline& timeline);

/// What the trace covers: "cycles 0 to 99 of PEs (0..4, 0..4), with wavelets of every color".
std::string coverage_text(const analysis::Timeline& timeline);
Json coverage_json(const analysis::Timeline& timeline);

}  // namespace weft::commands
