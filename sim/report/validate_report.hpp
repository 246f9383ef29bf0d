// What `weft validate` says.
#pragma once

#include "report/report.hpp"
#include "study/validate.hpp"

namespace weft::report {

Report validate_report(const study::Validation& validation);

}  // namespace weft::report
