// Puts the layout's region onto the fabric: a kind for every tile, and the PEs of every name.
#pragma once

#include "languages/link/layout.hpp"

namespace weft::linking {

/// Fills in the image's kinds, grid and regions. The layout must lie within the fabric's limits.
/// Throws Error.
void place(const Layout& layout, const ColorNumbers& colors, const CompiledCode& code,
           Image& image);

}  // namespace weft::linking
