// Recursion in the run. A function's registers have fixed addresses, so a call that may come back
// to its caller puts the caller's registers on a stack. Which calls those are is known only when
// the whole kernel is compiled, so a kernel that has any is compiled again.
#pragma once

#include <functional>
#include <set>

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

std::set<const Node*> find_recursive_calls(const Unit& unit);

/// Emits `call`, and if the node at hand is a recursive call, what keeps the caller's registers.
Value keeping_registers(Unit& unit, const std::function<Value()>& call);

}  // namespace weft::csl
