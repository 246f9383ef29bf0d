// The names under which release 0.1 saved points, so that its files still resume. It guessed from
// the text of sources which files they use. The guess is part of the name, so none of this may
// change, and nothing else should use it.
#pragma once

#include <string>
#include <vector>

#include "commands/sweep/plan/plan.hpp"

namespace weft::commands {

/// One for each point, less the part that stands for the processor.
std::vector<std::string> names_of_0_1(const SweepPlan& plan, bool timed);

}  // namespace weft::commands
