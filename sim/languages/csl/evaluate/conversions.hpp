// From one type to another.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

/// What happens unasked, where a value is assigned or passed.
Value coerce(Unit& unit, const Value& value, const Type* type);
/// `@as`
Value cast(Unit& unit, const Value& value, const Type* type);
/// `@bitcast`
Value bit_cast(Unit& unit, const Value& value, const Type* type);
/// The type to which both can be coerced; null if there is none.
const Type* common_type(Unit& unit, const Value& a, const Value& b);

/// A value of this type from a register in which the bits above its own may be wrong.
Value cut_to(Unit& unit, const Type* type, Operand operand);
/// Any integer, handle or pointer as a u16, which may hold an Address.
Value as_word(Unit& unit, const Value& value);

bool is_queue(const Unit& unit, const Type* type);

}  // namespace weft::csl
