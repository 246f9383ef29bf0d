// The rules that every Image keeps, and on which the engine relies without checking them again.
#pragma once

#include "image/image.hpp"

namespace weft {

/// Each throws std::logic_error, which names the place and the rule. A broken rule is a fault in
/// Weft: whatever a user can get wrong has been refused with a Diagnostic before.
void verify(const Image& image);
void verify(const Kernel& kernel, const MachineSpec& machine);

}  // namespace weft
