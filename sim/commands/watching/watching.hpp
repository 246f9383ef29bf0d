// The options that look into one run on the fabric: --profile, --trace, --html, --at and their kin.
#pragma once

#include <string_view>

#include "commands/command.hpp"
#include "commands/shared/job.hpp"

namespace weft::commands {

Options watching_options();
void read_watching_options(const Arguments& arguments, Settings& settings);

/// Adds what was seen to the report, and the files that were asked for. `title` is the page's.
Answer with_views(Answer answer, const Arguments& arguments, const RunSummary& run,
                  std::string_view title);

/// What the page of a replay shows, as JSON.
std::string replay_data(const Report& report, const RunSummary& run);

}  // namespace weft::commands
