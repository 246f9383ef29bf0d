#include "image/half.hpp"

#include <algorithm>
#include <cmath>

#include "image/arithmetic.hpp"

namespace weft {
namespace {

constexpr Bits half_sign = 0x8000;
constexpr Bits half_infinity = 0x7c00;
constexpr Bits half_nan = 0x7e00;
constexpr Bits least_normal_half = 0x400;
constexpr int extra_bits = 13;                 // Of an f32's fraction.
constexpr Bits extra_bias = (127 - 15) << 23;  // Of an f32's exponent, in its place.

}  // namespace

float from_half(Bits half) {
  const Bits size = half & (half_sign - 1);
  const float value = size < least_normal_half ? static_cast<float>(size) * 0x1p-24F
                      : size < half_infinity   ? as_float((size << extra_bits) + extra_bias)
                                               : as_float(size << extra_bits | 0x7f80'0000U);
  return as_float(std::bit_cast<Bits>(value) | (half & half_sign) << 16);
}

Bits to_half(float value) {
  if (std::isnan(value)) return half_nan;
  const Bits sign = std::signbit(value) ? half_sign : 0;
  const float size = std::fabs(value);
  if (size < 0x1p-14F) return sign | static_cast<Bits>(std::nearbyint(size * 0x1p24F));
  // A carry out of the fraction steps the exponent, which is just what rounding up needs.
  const Bits bits = std::bit_cast<Bits>(size) - extra_bias;
  const Bits rounded =
      (bits + (1U << (extra_bits - 1)) - 1 + (bits >> extra_bits & 1)) >> extra_bits;
  return sign | std::min(rounded, half_infinity);
}

Bits compute_half(Op op, Bits a, Bits b, Bits c) {
  const Bits result = compute_float(op, from_half(a), from_half(b), from_half(c));
  return result_type(op, Type::f16) == Type::f16 ? to_half(as_float(result)) : result;
}

}  // namespace weft
