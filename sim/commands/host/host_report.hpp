// What `weft host` says.
#pragma once

#include "commands/host/host_solve.hpp"
#include "commands/report.hpp"

namespace weft::commands {

Report host_report(const HostResult& result);

/// `width`, `height` and, in 3-D, `depth`.
Json size_json(const host::Size& size);

}  // namespace weft::commands
