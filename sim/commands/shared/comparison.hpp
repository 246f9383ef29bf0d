// Where two arrays differ, in words for a message.
#pragma once

#include <optional>
#include <string>

#include "arrays/elements.hpp"

namespace weft::commands {

/// "[2][7] is 1, not 2 (…)", or nothing if the arrays agree. A shorter `expected` repeats, as one
/// PE's values do over all PEs. `tolerance` is a share of the largest finite magnitude in
/// `expected`.
std::optional<std::string> difference(const Array& actual, const Array& expected, double tolerance);

}  // namespace weft::commands
