// What each arithmetic instruction computes. The compiler folds constants with the same code that
// the core runs, so the two cannot differ.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "image/elementary.hpp"
#include "image/half.hpp"
#include "image/instruction.hpp"

namespace weft {

/// Every NaN that arithmetic makes is this one, whichever the host would have chosen.
inline constexpr Bits quiet_nan = 0x7fc00000;

inline Bits float_result(float value) {
  return std::isnan(value) ? quiet_nan : std::bit_cast<Bits>(value);
}

/// Drops the fraction and wraps. NaN gives 0.
inline Bits float_to_integer(Type type, float value) {
  constexpr float huge = 0x1p62F;  // Every float from here up is a multiple of 2^32.
  if (std::isnan(value)) return 0;
  return wrap(type, static_cast<Bits>(static_cast<std::int64_t>(std::clamp(value, -huge, huge))));
}

inline Bits compute_float(Op op, float a, float b, float c) {
  switch (op) {
    case Op::negate: return float_result(-a);
    case Op::absolute: return float_result(std::fabs(a));
    case Op::square_root: return float_result(std::sqrt(a));
    case Op::sine: return float_result(elementary::sin(a));
    case Op::cosine: return float_result(elementary::cos(a));
    case Op::exponential: return float_result(elementary::exp(a));
    case Op::logarithm: return float_result(elementary::log(a));
    case Op::logarithm2: return float_result(elementary::log2(a));
    case Op::round: return float_result(std::nearbyint(a));
    case Op::floor: return float_result(std::floor(a));
    case Op::add: return float_result(a + b);
    case Op::subtract: return float_result(a - b);
    case Op::multiply: return float_result(a * b);
    case Op::divide: return float_result(a / b);
    case Op::remainder: return float_result(std::fmod(a, b));
    case Op::minimum: return float_result(b < a || std::isnan(b) ? b : a);
    case Op::maximum: return float_result(a < b || std::isnan(b) ? b : a);
    case Op::logical_and: return a != 0 && b != 0;
    case Op::logical_or: return a != 0 || b != 0;
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::multiply_add: return float_result(a * b + c);
    case Op::multiply_subtract: return float_result(a * b - c);
    case Op::subtract_product: return float_result(c - a * b);
    default: return quiet_nan;  // The compiler emits no bit operation on floats.
  }
}

/// The result before it is wrapped to the type. A shift by 32 or more shifts everything out.
inline Bits compute_integer(Op op, Type type, Bits a, Bits b, Bits c) {
  const auto left = [&] { return as_integer(type, a); };
  const auto right = [&] { return as_integer(type, b); };
  const int width = words_of(type) * 16;
  const Bits own = width == 16 ? a & 0xffffU : a;
  switch (op) {
    case Op::count_leading_zeros: return width - std::bit_width(own);
    case Op::count_trailing_zeros: return std::min(std::countr_zero(own), width);
    case Op::count_ones: return std::popcount(own);
    case Op::negate: return 0 - a;
    case Op::complement: return ~a;
    case Op::absolute: return left() < 0 ? 0 - a : a;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return static_cast<Bits>(left() / right());
    case Op::remainder: return static_cast<Bits>(left() % right());
    case Op::minimum: return left() < right() ? a : b;
    case Op::maximum: return left() < right() ? b : a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return b < 32 ? a << b : 0;
    case Op::shift_right: return static_cast<Bits>(left() >> std::min(b, Bits{32}));
    case Op::logical_and: return a != 0 && b != 0;
    case Op::logical_or: return a != 0 || b != 0;
    case Op::equal: return left() == right();
    case Op::not_equal: return left() != right();
    case Op::less: return left() < right();
    case Op::less_equal: return left() <= right();
    case Op::multiply_add: return a * b + c;
    case Op::multiply_subtract: return a * b - c;
    case Op::subtract_product: return c - a * b;
    default: return 0;  // The compiler emits no function of floats on an integer.
  }
}

/// It is worked out in f32, and that result is rounded.
Bits compute_half(Op op, Bits a, Bits b, Bits c);

/// The one way in which arithmetic faults. Ask before `compute`.
constexpr bool divides_by_zero(Op op, Type type, Bits b) {
  return (op == Op::divide || op == Op::remainder) && !is_float(type) && wrap(type, b) == 0;
}

/// Integer sources of another integer type are converted to `type` on the way in.
inline Bits compute(Op op, Type type, Bits a, Bits b = 0, Bits c = 0) {
  if (op == Op::move) return wrap(type, a);
  if (op == Op::to_float) return float_result(static_cast<float>(as_integer(type, a)));
  if (op == Op::to_integer) return float_to_integer(type, as_float(a));
  if (op == Op::widen) return float_result(from_half(a));
  if (op == Op::narrow) return to_half(as_float(a));
  switch (type) {
    case Type::f16: return compute_half(op, a, b, c);
    case Type::f32: return compute_float(op, as_float(a), as_float(b), as_float(c));
    case Type::i16:
    case Type::u16:
    case Type::i32:
    case Type::u32:
    case Type::raw: break;
  }
  return wrap(type, compute_integer(op, type, a, b, c));
}

}  // namespace weft
