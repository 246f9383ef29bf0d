// Arithmetic and comparisons: worked out if the operands are known, and else emitted.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

Value apply(Unit& unit, Sign sign, const Value& operand);
/// `hint` gives a type to a shifted literal.
Value apply(Unit& unit, Sign sign, const Value& left, const Value& right,
            const Type* hint = nullptr);

}  // namespace weft::csl
