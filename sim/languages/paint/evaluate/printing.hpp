// Values as a layout's `print` shows them.
#pragma once

#include <span>
#include <string>

#include "languages/paint/evaluate/layout.hpp"

namespace weft::paint {

/// Parted by spaces. A very long line is cut short.
std::string printed(std::span<const Value> values, const EvaluatedLayout& layout);

}  // namespace weft::paint
