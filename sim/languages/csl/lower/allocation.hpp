// What storage.cpp needs of allocation.cpp. The rest is declared in storage.hpp.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

/// In bytes. A global or a constant gets its place now, if it has none yet.
std::int32_t address_in_storage(Unit& unit, const std::shared_ptr<Variable>& variable);

}  // namespace weft::csl
