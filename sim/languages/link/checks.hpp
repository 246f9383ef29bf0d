// What is checked of a placed image before it runs. Each check takes a few passes over the grid.
#pragma once

#include <vector>

#include "image/image.hpp"

namespace weft::linking {

/// Throws Error if wavelets would circle whichever positions the switches are in.
void refuse_routing_loops(const Image& image);

/// Warns of routes whose wavelets nothing takes, and of sockets that no router serves: once for
/// each source line and color.
std::vector<Diagnostic> find_loose_ends(const Image& image);

}  // namespace weft::linking
