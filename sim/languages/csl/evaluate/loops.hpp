// Loops: carried out in a comptime context, and otherwise emitted.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

Value evaluate_while(Unit& unit, const Node& node);
Value evaluate_for(Unit& unit, const Node& node);

}  // namespace weft::csl
