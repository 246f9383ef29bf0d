// The instructions that fetch and store values.
//
// Pointers count bytes, and the machine words, so following one halves it. An 8-bit integer is half
// of a word.
#pragma once

#include "languages/csl/lower/allocation.hpp"

namespace weft::csl {

Value load(Unit& unit, const Place& place);
/// The value has the place's type. `is_last_use` lets the instruction that made it write there.
void store(Unit& unit, const Place& place, const Value& value, bool is_last_use = false);
Value read_part(Unit& unit, const Value& whole, std::int64_t part);
/// A copy that stays as it is, whatever is assigned later.
Value settled(Unit& unit, const Value& value);

Value pointer_to(Unit& unit, const Place& place);
/// A pointer, or a word that holds one, moved on by `count` times `bytes`.
Value advanced(Unit& unit, const Value& pointer, const Value& count, std::int64_t bytes);

/// Arithmetic on words that a real compiler would not need, and so costs nothing.
Operand free_step(Unit& unit, Op op, Operand a, Operand b);

// Of a value without parts.
Operand operand_of(Unit& unit, const Value& value);
/// Immediate or direct.
Operand register_of(Unit& unit, const Value& value);

}  // namespace weft::csl
