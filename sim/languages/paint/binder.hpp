// The kernels that a layout places: each is found and parsed once, checked against its bindings,
// and compiled once for each distinct set of params.
#pragma once

#include "languages/paint/evaluate/layout.hpp"
#include "sources/sources.hpp"

namespace weft::paint {

/// The result refers to all four arguments.
std::unique_ptr<linking::KernelProvider> make_binder(const Program& program,
                                                     const EvaluatedLayout& layout,
                                                     const MachineSpec& machine,
                                                     const SourceSearch& search);

}  // namespace weft::paint
