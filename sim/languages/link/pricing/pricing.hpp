// The one place where code is given its cycles, whatever language it was written in.
//
// For each of Weft's instructions it works out what the vendor's compiler would have emitted, from
// the front end's facts and the profile's `compiler` section, and what the hardware takes for that.
// Each part of the cost is kept under a name, so that a listing can show it.
#pragma once

#include <vector>

#include "image/kernel.hpp"
#include "languages/link/pricing/facts.hpp"
#include "machine/machine_spec.hpp"

namespace weft::linking {

/// Sets the cycles of the kernel's instructions and vector loops, their charges, and the size of
/// its code. Then drops the instructions that neither cost nor do anything, which renumbers the
/// rest. `facts` has an entry for each instruction.
void price(Kernel& kernel, std::vector<Facts> facts, const MachineSpec& machine);

}  // namespace weft::linking
