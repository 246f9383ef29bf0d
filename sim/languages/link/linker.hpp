// From a layout and its kernels to an Image: number the colors, compile, place, check.
#pragma once

#include "languages/link/layout.hpp"

namespace weft::linking {

/// Throws Error.
Image link(const Layout& layout, KernelProvider& kernels, const MachineSpec& machine);

/// The last steps of `link`, for a front end that places its kinds of tile itself: notes what the
/// kernels may rewrite, works out the budget, refuses what cannot run, and verifies. Throws Error.
void complete(Image& image);

// The steps of `link` that have files of their own.

/// Puts the layout's region onto the fabric: a kind for every tile, and the PEs of every name.
/// Fills in the image's kinds, grid and regions. The layout must lie within the fabric's limits.
/// `marks` are all those in it. Throws Error.
void place(const Layout& layout, std::span<const Mark> marks, const ColorNumbers& colors,
           const CompiledCode& code, Image& image);

// What is checked of a placed image before it runs. Each check takes a few passes over the grid.

/// Throws Error if wavelets would circle whichever positions the switches are in.
void refuse_routing_loops(const Image& image);

/// Warns of routes whose wavelets nothing takes, and of sockets that no router serves: once for
/// each source line and color.
std::vector<Diagnostic> find_loose_ends(const Image& image);

/// Warns of routes and packets that Weft runs, but that the machine itself could not be set up for.
std::vector<Diagnostic> find_beyond_hardware(const Image& image, const ColorNumbers& colors);

}  // namespace weft::linking
