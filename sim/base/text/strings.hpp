// Small jobs on UTF-8 text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

/// The text less the blanks, of any kind, at both ends.
std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

/// Nothing unless the whole text is a decimal integer.
std::optional<int> to_integer(std::string_view text);

}  // namespace weft
