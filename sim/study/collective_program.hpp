// From a request to the bundled sources of the collectives, with their parameters.
#pragma once

#include <map>
#include <string>

#include "machine/machine_spec.hpp"
#include "study/collective.hpp"

namespace weft::study {

/// The layout parameters through which `auto` learns the machine's costs.
std::map<std::string, std::string> cost_parameters(const MachineSpec& machine);

/// The region `grid` has the array `values`, and times the phase `collective`. Throws Error.
Program compile_collective(const CollectiveRequest& request);

}  // namespace weft::study
