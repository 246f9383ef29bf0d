// Two runs side by side: in all, by phase, and by line if both were profiled.
#pragma once

#include "commands/compare/saved_run.hpp"
#include "commands/report.hpp"

namespace weft::commands {

Report compare_report(const SavedRun& a, const SavedRun& b);

}  // namespace weft::commands
