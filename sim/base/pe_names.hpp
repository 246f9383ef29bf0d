// A set of PEs in a message.
#pragma once

#include <string>
#include <vector>

#include "base/geometry.hpp"

namespace weft {

/// "PE (2, 1)", "PEs (1..3, 1) and (5, 1)", "9,998 PEs within (1..100, 1..100)": always short.
std::string name_pes(const std::vector<Coord>& pes);

}  // namespace weft
