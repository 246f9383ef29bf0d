// The lists and ranges of a sweep, as users type them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>
#include "commands/arguments.hpp"

namespace weft::commands {

inline constexpr std::size_t max_sweep_points = 100'000;

/// The values of a list whose items may be ranges: "2x2..8x8" doubles, "1..16:3" steps and
/// "1..1000:x10" multiplies. A comma does not separate items within brackets, after a backslash, or
/// in the name of a file that exists. Throws Error, which names the values as `name`.
std::vector<std::string> expand_values(std::string_view name, std::string_view text);

/// The text as one line of valid UTF-8.
std::string one_line(std::string_view text);

}  // namespace weft::commands
