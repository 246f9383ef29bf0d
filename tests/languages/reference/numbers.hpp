// The arithmetic of docs/kernel-language.md, written again without the product's.
#pragma once

#include <cstdint>
#include <string>

namespace weft::reference {

/// `bare` is an integer that has not been given a type yet.
enum class Scalar : std::uint8_t { sp, xp, u16, i32, u32, bare };

struct Number {
  Scalar type = Scalar::bare;
  std::int64_t whole = 0;
  float real = 0;

  bool is_true() const { return type == Scalar::sp ? real != 0 : whole != 0; }
};

/// Thrown where the manual says that a run faults.
struct Faulted {};
/// Thrown where it leaves the result open.
struct Unspecified {};

Scalar scalar_named(const std::string& name);
int words_in(Scalar type);
Number converted(Number number, Scalar type);
std::uint32_t bits_of(Number number);
Number from_bits(Scalar type, std::uint32_t bits);

Scalar common_type(Scalar a, Scalar b);
/// The type in which an operation on the two is done.
Scalar operation_type(Number a, Number b);
/// Of a 16-bit number that has not wrapped.
bool exceeds_32_bits(Number number);
bool is_comparison(const std::string& sign);
bool is_shift(const std::string& sign);
/// Such as `sqrt`: a built-in function that works on an `sp`.
bool is_real_function(const std::string& name);

/// `sign` is a binary operator, `min` or `max`. If `exact`, 16-bit results do not wrap.
Number operate(const std::string& sign, Number a, Number b, bool exact = false);
/// `sign` is a unary operator, `abs` or a function on an `sp`.
Number operate(const std::string& sign, Number a, bool exact);

}  // namespace weft::reference
