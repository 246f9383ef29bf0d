#include "image/elementary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace weft::elementary {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// An angle as whole quarter turns, and a rest of at most an eighth of a turn either way.
struct Angle {
  std::int64_t quarters = 0;
  double rest = 0;  ///< Radians.
};

/// Multiplies by 2/π, which is held as pieces of 24 bits so that each product is exact. The whole
/// turns can then be taken out of each, and no digit is lost however large the angle is.
Angle reduce(float radians) {
  constexpr std::array pieces{0xa2f983p-24,  0x6e4e44p-48,  0x1529fcp-72,  0x2757d1p-96,
                              0xf534ddp-120, 0xc0db62p-144, 0x95993cp-168, 0x439041p-192,
                              0xfe5163p-216, 0xabdebbp-240};
  if (std::fabs(radians) < std::numbers::pi / 4) return {0, radians};
  Angle angle;
  for (const double piece : pieces) {
    angle.rest += std::fmod(radians * piece, 4);
    const double whole = std::round(angle.rest);
    angle.rest -= whole;
    angle.quarters += static_cast<std::int64_t>(whole);
  }
  angle.rest *= std::numbers::pi / 2;
  return angle;
}

/// The Taylor series of the sine, after `quarters` more quarter turns.
float sine(float radians, int quarters) {
  if (!std::isfinite(radians)) return not_a_number;
  const Angle angle = reduce(radians);
  const std::int64_t quadrant = (angle.quarters + quarters) & 3;
  const bool is_cosine = quadrant % 2 == 1;
  double sum = 1;
  for (int n = is_cosine ? 18 : 19; n > 1; n -= 2) {
    sum = 1 - sum * angle.rest * angle.rest / (n * (n - 1));
  }
  if (!is_cosine) sum *= angle.rest;
  return static_cast<float>(quadrant >= 2 ? -sum : sum);
}

/// With x = m × 2^e and m near 1, gives e × `of_two` + ln m × `of_e`.
float logarithm(float x, double of_two, double of_e) {
  if (x == 0) return -std::numeric_limits<float>::infinity();
  if (!std::isfinite(x) || x < 0) return x > 0 ? x : not_a_number;
  int exponent = 0;
  double mantissa = std::frexp(double{x}, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // ln m = 2 (s + s³/3 + s⁵/5 + …)
  const double s = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = sum * s * s + 1.0 / n;
  return static_cast<float>(exponent * of_two + 2 * s * sum * of_e);
}

}  // namespace

float sin(float x) { return sine(x, 0); }
float cos(float x) { return sine(x, 1); }

float exp(float x) {
  if (std::isnan(x)) return not_a_number;
  const double power = std::clamp<double>(x, -200, 200);  // Beyond these it is 0 or infinite.
  const double twos = std::round(power * std::numbers::log2e);
  const double rest = power - twos * std::numbers::ln2;
  double sum = 1;
  for (int n = 15; n > 0; --n) sum = 1 + sum * rest / n;
  return static_cast<float>(std::ldexp(sum, static_cast<int>(twos)));
}

float log(float x) { return logarithm(x, std::numbers::ln2, 1); }
float log2(float x) { return logarithm(x, 1, std::numbers::log2e); }

}  // namespace weft::elementary
