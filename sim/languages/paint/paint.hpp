// From a `.paint` source and the kernels that it names to an Image.
#pragma once

#include <map>
#include <string>

#include "image/image.hpp"
#include "sources/sources.hpp"

namespace weft::paint {

/// The user's NAME=VALUE pairs, as typed.
using Parameters = std::map<std::string, std::string>;

/// If `lenient`, an unused parameter and a kernel's access out of bounds are only warnings.
/// Throws Error.
Image link(const Source& layout, const Parameters& parameters, const MachineSpec& machine,
           const SourceSearch& search, bool lenient = false);

/// Those of `offered` that the layout has as parameters. Throws Error.
Parameters accepted_parameters(const Source& layout, Parameters offered,
                               const SourceSearch& search);

}  // namespace weft::paint
