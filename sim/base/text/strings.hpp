// Small jobs on UTF-8 text.
#pragma once

#include <string>
#include <string_view>

namespace weft {

/// The text less the blanks, of any kind, at both ends.
std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace weft
