// What `weft run` says.
#pragma once

#include "commands/report.hpp"
#include "commands/run/experiment.hpp"

namespace weft::commands {

Report experiment_report(const ExperimentResult& result);

}  // namespace weft::commands
