// What `weft check` says.
#pragma once

#include "commands/check/check.hpp"
#include "commands/report.hpp"

namespace weft::commands {

Report check_report(const CheckResult& checked);

}  // namespace weft::commands
