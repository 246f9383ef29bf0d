#include "languages/reference/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "image/elementary.hpp"

namespace weft::reference {
namespace {

using enum Scalar;

bool has_sign(Scalar type) { return type != u16 && type != u32; }

std::int64_t wrapped(Scalar type, std::int64_t n) {
  if (type == xp) return static_cast<std::int16_t>(n);
  if (type == u16) return static_cast<std::uint16_t>(n);
  if (type == i32) return static_cast<std::int32_t>(n);
  return type == u32 ? static_cast<std::uint32_t>(n) : n;
}

Number real_number(float x) {
  return {.type = sp, .real = std::isnan(x) ? std::bit_cast<float>(0x7fc00000) : x};
}

Number truth(bool holds) { return {xp, holds ? 1 : 0}; }

template <class T>
Number compare(const std::string& sign, T a, T b) {
  if (sign == "==") return truth(a == b);
  if (sign == "!=") return truth(a != b);
  if (sign[0] == '<') return truth(sign == "<" ? a < b : a <= b);
  return truth(sign == ">" ? a > b : a >= b);
}

float on_reals(const std::string& sign, float a, float b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (sign == "/") return a / b;
  if (sign == "%") return std::fmod(a, b);
  return sign == "min" ? std::min(a, b) : std::max(a, b);
}

std::int64_t on_integers(const std::string& sign, std::int64_t a, std::int64_t b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * b);
  if (sign == "&") return a & b;
  if (sign == "|") return a | b;
  if (sign == "^") return a ^ b;
  if (sign == "min") return std::min(a, b);
  if (sign == "max") return std::max(a, b);
  if (sign == "<<") return b < 0 || b > 31 ? 0 : a << b;
  if (sign == ">>") return a >> (b < 0 || b > 31 ? 63 : b);
  if (b == 0) throw Faulted{};
  return sign == "/" ? a / b : a % b;
}

/// The type that a bare integer takes beside an operand of type `other`.
Scalar beside(std::int64_t n, Scalar other) {
  if (other == sp || other == u32 || wrapped(other, n) == n) return other;
  return wrapped(i32, n) != n && wrapped(u32, n) == n ? u32 : i32;
}

/// The manual does not fix the last bit of a sine, an exponential or a logarithm, so those are the
/// product's own, which has its tests elsewhere.
const std::map<std::string, float (*)(float)>& real_functions() {
  static const std::map<std::string, float (*)(float)> functions{
      {"sqrt", [](float x) { return std::sqrt(x); }},
      {"floor", [](float x) { return std::floor(x); }},
      {"sin", elementary::sin},
      {"cos", elementary::cos},
      {"exp", elementary::exp},
      {"log", elementary::log},
      {"log2", elementary::log2}};
  return functions;
}

Number result(Scalar type, std::int64_t n, bool exact) {
  return {type, exact && words_in(type) == 1 ? n : wrapped(type, n)};
}

}  // namespace

Scalar scalar_named(const std::string& name) {
  static const std::map<std::string, Scalar> types{
      {"sp", sp}, {"xp", xp}, {"u16", u16}, {"i32", i32}, {"u32", u32}};
  return types.at(name);
}

int words_in(Scalar type) { return type == xp || type == u16 ? 1 : 2; }

Number converted(Number number, Scalar type) {
  if (number.type == sp && type == sp) return number;
  if (type == sp) return real_number(static_cast<float>(number.whole));
  if (number.type != sp) return {type, wrapped(type, number.whole)};
  const double low_bits = std::isfinite(number.real) ? std::fmod(number.real, 0x1p32) : 0;
  return {type, wrapped(type, static_cast<std::int64_t>(low_bits))};
}

std::uint32_t bits_of(Number number) {
  return number.type == sp ? std::bit_cast<std::uint32_t>(number.real)
                           : static_cast<std::uint32_t>(number.whole);
}

Number from_bits(Scalar type, std::uint32_t bits) {
  if (type == sp) return {.type = sp, .real = std::bit_cast<float>(bits)};
  return {type, wrapped(type, bits)};
}

Scalar common_type(Scalar a, Scalar b) {
  if (a == bare || b == bare) return a == bare ? b : a;
  if (a == sp || b == sp) return sp;
  if (words_in(a) != words_in(b)) return words_in(a) > words_in(b) ? a : b;
  return has_sign(a) ? b : a;
}

Scalar operation_type(Number a, Number b) {
  return common_type(a.type == bare ? beside(a.whole, b.type) : a.type,
                     b.type == bare ? beside(b.whole, a.type) : b.type);
}

bool exceeds_32_bits(Number number) {
  return words_in(number.type) == 1 && wrapped(i32, number.whole) != number.whole;
}

bool is_comparison(const std::string& sign) {
  return sign == "==" || sign == "!=" || sign == "<" || sign == "<=" || sign == ">" || sign == ">=";
}

bool is_real_function(const std::string& name) { return real_functions().contains(name); }

bool is_shift(const std::string& sign) { return sign == "<<" || sign == ">>"; }

Number operate(const std::string& sign, Number a, Number b, bool exact) {
  if (sign == "&&") return truth(a.is_true() && b.is_true());
  if (sign == "||") return truth(a.is_true() || b.is_true());
  Scalar type = operation_type(a, b);
  if (type == sp) {
    const float x = converted(a, sp).real;
    const float y = converted(b, sp).real;
    return is_comparison(sign) ? compare(sign, x, y) : real_number(on_reals(sign, x, y));
  }
  if (is_shift(sign)) {
    const bool widens = b.type != bare && words_in(b.type) > words_in(a.type);
    type = !widens ? a.type : has_sign(a.type) ? i32 : u32;
    return result(type, on_integers(sign, a.whole, b.whole), exact);
  }
  const bool is_huge = exact && (exceeds_32_bits(a) || exceeds_32_bits(b));
  const std::int64_t x = is_huge ? a.whole : result(type, a.whole, exact).whole;
  const std::int64_t y = is_huge ? b.whole : result(type, b.whole, exact).whole;
  return is_comparison(sign) ? compare(sign, x, y) : result(type, on_integers(sign, x, y), exact);
}

Number operate(const std::string& sign, Number a, bool exact) {
  if (sign == "!") return truth(!a.is_true());
  if (is_real_function(sign)) return real_number(real_functions().at(sign)(converted(a, sp).real));
  if (a.type == sp) return real_number(sign == "-" ? -a.real : std::abs(a.real));
  if (sign == "~") return result(a.type, ~a.whole, exact);
  return result(a.type, sign == "-" ? -a.whole : std::abs(a.whole), exact);
}

}  // namespace weft::reference
