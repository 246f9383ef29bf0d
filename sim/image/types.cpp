#include "image/types.hpp"

#include <fmt/core.h>

#include <cmath>

#include "image/half.hpp"

namespace weft {
namespace {

/// The number of fewest digits that rounds to this f16.
float shortest_for_half(Bits half) {
  const float exact = from_half(half);
  if (!std::isfinite(exact) || exact == std::floor(exact)) return exact;
  for (double scale = 1;; scale *= 10) {
    const auto near = static_cast<float>(std::nearbyint(exact * scale) / scale);
    if (to_half(near) == wrap(Type::f16, half)) return near;
  }
}

}  // namespace

double as_number(Type type, Bits bits) {
  switch (type) {
    case Type::f32: return as_float(bits);
    case Type::f16: return from_half(bits);
    case Type::i16:
    case Type::u16:
    case Type::i32:
    case Type::u32:
    case Type::raw: break;
  }
  return static_cast<double>(as_integer(type, bits));
}

std::string value_text(Type type, Bits bits) {
  // A float is shown in the fewest digits that read back as the same float, not the same double.
  if (type == Type::f16) return fmt::format("{}", shortest_for_half(bits));
  if (is_float(type)) return fmt::format("{}", static_cast<float>(as_number(type, bits)));
  return is_integer(type) ? std::to_string(as_integer(type, bits)) : fmt::format("{:#010x}", bits);
}

}  // namespace weft
