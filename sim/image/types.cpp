#include "image/types.hpp"

#include <fmt/core.h>

namespace weft {

double as_number(Type type, Bits bits) {
  switch (type) {
    case Type::f32: return as_float(bits);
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
  if (is_float(type)) return fmt::format("{}", static_cast<float>(as_number(type, bits)));
  return is_integer(type) ? std::to_string(as_integer(type, bits)) : fmt::format("{:#010x}", bits);
}

}  // namespace weft
