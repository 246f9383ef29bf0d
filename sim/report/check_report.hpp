// What `weft check` says.
#pragma once

#include "report/report.hpp"
#include "study/check.hpp"

namespace weft::report {

Report check_report(const study::CheckResult& checked);

}  // namespace weft::report
