// What tells a saved row from one that this sweep would not make. These names are stored in users'
// files, so every release must give a point the same one: nothing bundled with Weft goes into it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/sweep_plan.hpp"

namespace weft::study {

/// A name for each point. It changes with the point's label and settings, the files that the
/// settings name, and the files that those name in turn. That of a timed point has a second part,
/// which stands for this computer's processor.
std::vector<std::string> identify_points(const SweepPlan& plan, bool timed);

/// The part of such a name that is the same on every computer.
std::string_view less_processor(std::string_view identity);

}  // namespace weft::study
