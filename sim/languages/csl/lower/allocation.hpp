// Gives variables their addresses and first contents.
//
// A global gets its place in memory when the run first needs one, so what only the compiler uses
// takes no room. A local lies in registers unless it has an address or an array.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

inline constexpr std::int64_t addressable_words = 1 << 15;  // By a pointer of 16 bits.

inline Place place_of(const std::shared_ptr<Variable>& variable) {
  if (const auto& at = variable->on_stack)
    return {variable->type, nullptr, at->first, at->second, {}, variable->is_const};
  return {.type = variable->type, .variable = variable, .is_const = variable->is_const};
}

void allocate_local(Unit& unit, const std::shared_ptr<Variable>& variable, bool in_memory);
Place temporary_place(Unit& unit, const Type* type);
Place permanent_place(Unit& unit, const Type* type);
/// A place that holds the value, so that it can be indexed or pointed at.
Place put_somewhere(Unit& unit, const Value& value);
/// Makes a known value the first content of storage. The address is in bytes.
void write_initial(Unit& unit, std::int64_t address, const Value& value);

/// In bytes. A global or a constant gets its place now, if it has none yet.
std::int32_t address_in_storage(Unit& unit, const std::shared_ptr<Variable>& variable);
/// Of a value without parts. What a pointer leads to gets its place.
Bits bits_of(Unit& unit, const Value& known);

}  // namespace weft::csl
