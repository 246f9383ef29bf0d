// What `weft collective` says.
#pragma once

#include "commands/collective/collective.hpp"
#include "commands/report.hpp"

namespace weft::commands {

Report collective_report(const CollectiveRequest& request, const CollectiveResult& result);

}  // namespace weft::commands
