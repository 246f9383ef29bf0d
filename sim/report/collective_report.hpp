// What `weft collective` says.
#pragma once

#include "report/report.hpp"
#include "study/collective.hpp"

namespace weft::report {

Report collective_report(const study::CollectiveRequest& request,
                         const study::CollectiveResult& result);

}  // namespace weft::report
