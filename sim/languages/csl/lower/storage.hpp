// Where values lie in the run, and the instructions that fetch and store them.
//
// A global gets its place in memory when the run first needs one, so what only the compiler uses
// takes no room. A local lies in registers unless it has an address or an array. Pointers count
// bytes, and the machine words, so following one halves it. An 8-bit integer is half of a word.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

inline Place place_of(const std::shared_ptr<Variable>& variable) {
  return {.type = variable->type, .variable = variable, .is_const = variable->is_const};
}

void allocate_local(Unit& unit, const std::shared_ptr<Variable>& variable, bool in_memory);
Place temporary_place(Unit& unit, const Type* type);
Place permanent_place(Unit& unit, const Type* type);
/// A place that holds the value, so that it can be indexed or pointed at.
Place put_somewhere(Unit& unit, const Value& value);
/// Makes a known value the first content of storage. The address is in bytes.
void write_initial(Unit& unit, std::int64_t address, const Value& value);

Value load(Unit& unit, const Place& place);
/// The value has the place's type. `is_last_use` lets the instruction that made it write there.
void store(Unit& unit, const Place& place, const Value& value, bool is_last_use = false);
Value read_part(Unit& unit, const Value& whole, std::int64_t part);
/// A copy that stays as it is, whatever is assigned later.
Value settled(Unit& unit, const Value& value);

Value pointer_to(Unit& unit, const Place& place);
/// A pointer, or a word that holds one, moved on by `count` times `bytes`.
Value advanced(Unit& unit, const Value& pointer, const Value& count, std::int64_t bytes);

// Of a value without parts.
Bits bits_of(Unit& unit, const Value& known);
Operand operand_of(Unit& unit, const Value& value);
/// Immediate or direct.
Operand register_of(Unit& unit, const Value& value);

}  // namespace weft::csl
