// From a `.paint` source to an Image: evaluate, place, route, check.
#pragma once

#include <map>
#include <string>

#include "image/image.hpp"
#include "machine/machine_spec.hpp"
#include "sources/sources.hpp"

namespace weft::linker {

/// `parameters` are the user's NAME=VALUE pairs, as typed. Throws Error.
Image link(const Source& layout, const std::map<std::string, std::string>& parameters,
           const MachineSpec& machine, const SourceSearch& search);

}  // namespace weft::linker
