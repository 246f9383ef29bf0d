// What `weft host` says.
#pragma once

#include "report/report.hpp"
#include "study/host_solve.hpp"

namespace weft::report {

Report host_report(const study::HostResult& result);

/// `width`, `height` and, in 3-D, `depth`.
Json size_json(const host::Size& size);

}  // namespace weft::report
