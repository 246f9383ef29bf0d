// A host's requests, checked against the program. Each function throws Error for one that does not
// fit it.
#pragma once

#include "engine/engine.hpp"
#include "sdk/connection.hpp"

namespace weft::sdk {

/// What the host may name: each with its `name`, and a function's `parameters` and
/// `parameter_bits` or a variable's `element_bits`.
Json exports_json(const Image& image);

/// `earlier` is how many calls the script has.
HostCall read_call(const Envelope& request, const Image& image, std::size_t earlier);

/// Where the `symbol` lies on each PE of a `rectangle`, row by row. Without one, all their memory.
std::vector<engine::Slice> read_slices(const Json& request, const Image& image);

}  // namespace weft::sdk
