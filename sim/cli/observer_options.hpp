// --profile, --heat-map and --trace, for the commands that make one run on the fabric.
#pragma once

#include "cli/command.hpp"
#include "study/job.hpp"

namespace weft::cli {

Options observer_options();
void read_observer_options(const Arguments& arguments, study::Settings& settings);

/// Adds what the observers saw to the report, and the files that were asked for.
Answer with_observations(Answer answer, const Arguments& arguments, const study::RunSummary& run);

}  // namespace weft::cli
