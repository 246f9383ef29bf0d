// What `weft validate` says.
#pragma once

#include "commands/report.hpp"
#include "commands/validate/validate.hpp"

namespace weft::commands {

Report validate_report(const Validation& validation);

}  // namespace weft::commands
