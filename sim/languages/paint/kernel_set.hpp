// The kernels that a layout places: each is found and parsed once, checked against its bindings,
// and compiled once for each distinct set of params.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "image/image.hpp"
#include "languages/paint/layout.hpp"
#include "sources/sources.hpp"

namespace weft::linker {

/// What a call of `code` comes to.
struct BoundKernel {
  int kernel = -1;  ///< Indexes Image::kernels.
  std::vector<Color> socket_colors;
  Span span;
};

/// By index into Layout::codes.
using BoundKernels = std::map<std::uint32_t, BoundKernel>;

/// Binds each code among `marks`. Adds to the image's kernels and diagnostics. Throws Error.
BoundKernels bind_kernels(std::span<const Mark> marks, const Program& program, const Layout& layout,
                          const ColorNumbers& colors, const SourceSearch& search, Image& image);

}  // namespace weft::linker
