// Puts the layout's region onto the fabric: a kind for every tile, and the PEs of every name.
#pragma once

#include "image/image.hpp"
#include "languages/paint/kind_table.hpp"
#include "languages/paint/layout.hpp"

namespace weft::linker {

/// Fills in the image's kinds, grid and regions. The layout must lie within the fabric's limits.
/// Throws Error.
void place(const Layout& layout, KindTable& kinds, Image& image);

}  // namespace weft::linker
