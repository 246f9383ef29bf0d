// Checks that an array fits a symbol, and says how it would be spread over the PEs. Each function
// throws Error, with the expected and the actual shape, for one that does not fit.
#pragma once

#include <cstddef>
#include <string_view>

#include "api/mapping.hpp"

namespace weft {

/// A value for each PE, one PE's values for all, or a single number.
Mapping fit_elements(const Image& image, std::string_view symbol, const Array& values);

/// The words of every PE, or those of one for all.
Mapping fit_raw(const Image& image, std::string_view symbol, std::size_t bytes);

Mapping fit_field(const Image& image, std::string_view symbol, const Array& field);

}  // namespace weft
