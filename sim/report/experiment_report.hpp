// What `weft run` says.
#pragma once

#include "report/report.hpp"
#include "study/experiment.hpp"

namespace weft::report {

Report experiment_report(const study::ExperimentResult& result);

}  // namespace weft::report
