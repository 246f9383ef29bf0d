// Two runs side by side: in all, by phase, and by line if both were profiled.
#pragma once

#include "report/report.hpp"
#include "report/saved_run.hpp"

namespace weft::report {

Report compare_report(const SavedRun& a, const SavedRun& b);

}  // namespace weft::report
