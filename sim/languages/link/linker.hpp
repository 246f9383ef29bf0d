// From a layout and its kernels to an Image: number the colors, compile, place, check.
#pragma once

#include "languages/link/layout.hpp"

namespace weft::linking {

/// Throws Error.
Image link(const Layout& layout, KernelProvider& kernels, const MachineSpec& machine);

}  // namespace weft::linking
