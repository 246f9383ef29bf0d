// One run, with the observers that its settings ask for.
#pragma once

#include "study/job.hpp"

namespace weft::study {

/// Throws Error if the trace's filter does not fit the program.
Run observe(const Simulation& simulation, const Settings& settings);

}  // namespace weft::study
