// Counts for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// "12,345"
std::string grouped(std::int64_t number);
/// "1 sweep", "8 sweeps"
std::string counted(std::int64_t number, std::string_view noun);

}  // namespace weft
