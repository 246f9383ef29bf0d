// An array's elements: their size, their text, and their conversion between types.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "arrays/array.hpp"
#include "base/diagnostic.hpp"

namespace weft {

/// In bytes.
std::size_t size_of(ElementType type);
constexpr bool is_float(ElementType type) { return type >= ElementType::f32; }

std::size_t element_count(const Shape& shape);
/// "(12, 12)", "(4,)" or "()", as NumPy shows it.
std::string shape_text(const Shape& shape);

/// One element, in the fewest digits that tell it from its neighbors of the same type.
std::string element_text(const Array& array, std::size_t index);

/// The array with elements of type `wanted`; `what` names it in messages, such as "u0.npy".
/// - Where every value is kept exactly (3.0 to i16, 0.5 from f64 to f32), nothing is said.
/// - Where values are rounded to the nearest float, one warning is added to `warnings`.
/// - Where a value does not fit (1.5 or 70000 to i16, 1e300 to f32), throws Error, naming it.
Array convert(const Array& array, ElementType wanted, std::string_view what,
              std::vector<Diagnostic>& warnings);

}  // namespace weft
