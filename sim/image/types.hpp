// The types of the values that a PE works with, and all that is known of each.
//
// To add a type, add it to the enum and follow the compiler's errors. Code that treats types alike
// asks the traits below. Code that needs a case for each type switches over Type with no `default`,
// so it does not compile until it has been told of the new one.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

enum class Type : std::uint8_t { f32, i16, u16, i32, u32, raw, f16 };

struct TypeTraits {
  enum class Kind : std::uint8_t { floating, signed_integer, unsigned_integer, uninterpreted };
  std::string_view name;
  Kind kind = Kind::uninterpreted;
  int words = 0;  ///< Of 16 bits, in memory. A value lies at a multiple of this.
};

constexpr TypeTraits traits_of(Type type) {
  using enum TypeTraits::Kind;
  switch (type) {
    case Type::f32: return {"f32", floating, 2};
    case Type::i16: return {"i16", signed_integer, 1};
    case Type::u16: return {"u16", unsigned_integer, 1};
    case Type::i32: return {"i32", signed_integer, 2};
    case Type::u32: return {"u32", unsigned_integer, 2};
    case Type::raw: return {"raw", uninterpreted, 2};
    case Type::f16: return {"f16", floating, 1};
  }
  return {};
}

constexpr int words_of(Type type) { return traits_of(type).words; }
constexpr bool is_float(Type type) { return traits_of(type).kind == TypeTraits::Kind::floating; }
constexpr bool is_signed(Type type) {
  return traits_of(type).kind == TypeTraits::Kind::signed_integer;
}
constexpr bool is_integer(Type type) {
  return is_signed(type) || traits_of(type).kind == TypeTraits::Kind::unsigned_integer;
}

/// A value in its *held form*: a signed integer sign-extended, an unsigned one zero-extended, and
/// a float as its bits.
using Bits = std::uint32_t;

/// The types are numbered from 0 up to this. A type that Bits cannot hold stops the build here.
inline constexpr int type_count = [] {
  int count = 0;
  for (; words_of(static_cast<Type>(count)) > 0; ++count) {
    if (words_of(static_cast<Type>(count)) * 2 > int{sizeof(Bits)}) __builtin_unreachable();
  }
  return count;
}();

/// The held form of the low bits, as `type`.
constexpr Bits wrap(Type type, Bits bits) {
  switch (type) {
    case Type::i16: return static_cast<Bits>(static_cast<std::int16_t>(bits));
    case Type::f16:
    case Type::u16: return bits & 0xffffU;
    case Type::f32:
    case Type::i32:
    case Type::u32:
    case Type::raw: break;
  }
  return bits;
}

/// The number that the bits stand for, as an integer of `type`.
constexpr std::int64_t as_integer(Type type, Bits bits) {
  switch (type) {
    case Type::i16: return static_cast<std::int16_t>(bits);
    case Type::f16:
    case Type::u16: return static_cast<std::uint16_t>(bits);
    case Type::i32: return static_cast<std::int32_t>(bits);
    case Type::f32:
    case Type::u32:
    case Type::raw: break;
  }
  return bits;
}

inline float as_float(Bits bits) { return std::bit_cast<float>(bits); }

/// The number that the bits stand for, whatever their type.
double as_number(Type type, Bits bits);
/// As `print` shows it: "0.5", "-3", or raw bits as "0x0000002a".
std::string value_text(Type type, Bits bits);

}  // namespace weft
