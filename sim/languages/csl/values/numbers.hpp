// Numbers that the compiler knows, in the forms that their types give them.
#pragma once

#include "image/arithmetic.hpp"
#include "languages/csl/values/type.hpp"

namespace weft::csl {

/// The low bits of `number`, as an integer of this type. A `comptime_int` keeps them all.
inline Int wrapped(const Type& type, Int number) {
  if (!type.is(Type::Kind::integer)) return number;
  const Int span = Int{1} << type.bits;
  const Int low = number & (span - 1);
  return type.is_signed && low >= span / 2 ? low - span : low;
}

inline Bits bits_of_float(const Type& type, double number) {
  const Bits single = std::bit_cast<Bits>(static_cast<float>(number));
  return type.bits == 16 ? compute(Op::narrow, MachineType::f16, single) : single;
}

inline double float_of_bits(const Type& type, Bits bits) {
  return as_float(type.bits == 16 ? compute(Op::widen, MachineType::f32, bits) : bits);
}

/// The nearest number that the type has.
inline double rounded(const Type& type, double number) {
  return type.is(Type::Kind::floating) ? float_of_bits(type, bits_of_float(type, number)) : number;
}

}  // namespace weft::csl
