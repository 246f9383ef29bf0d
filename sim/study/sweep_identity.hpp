// What tells a saved row from one that this sweep would not make.
#pragma once

#include <string>
#include <vector>

#include "study/sweep_plan.hpp"

namespace weft::study {

/// A name for each point. It changes with the point's label and settings, the machine's profile,
/// the files that the settings name, and the files that those name in turn. That of a timed point
/// also changes with this computer's processor.
std::vector<std::string> identify_points(const SweepPlan& plan, bool timed);

}  // namespace weft::study
