// The kernels that a layout places: each is found and parsed once, checked against its bindings,
// and compiled once for each distinct set of params.
#pragma once

#include "languages/paint/evaluate/layout.hpp"
#include "sources/sources.hpp"

namespace weft::paint {

/// Links the layout, and serves the linker with its kernels. Throws Error.
Image bind_and_link(const Program& program, const EvaluatedLayout& layout,
                    const MachineSpec& machine, const SourceSearch& search, bool lenient);

}  // namespace weft::paint
