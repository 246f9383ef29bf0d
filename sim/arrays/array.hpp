// An array of numbers in the host's memory. Part of <weft/weft.hpp>.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace weft {

enum class ElementType : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

/// Such as "f32".
std::string_view to_string(ElementType type);

/// The element type of a C++ number type.
template <class T>
consteval ElementType element_type() {
  using enum ElementType;
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? f32 : f64;
  if (std::is_signed_v<T>) {
    return sizeof(T) == 1 ? i8 : sizeof(T) == 2 ? i16 : sizeof(T) == 4 ? i32 : i64;
  }
  return sizeof(T) == 1 ? u8 : sizeof(T) == 2 ? u16 : sizeof(T) == 4 ? u32 : u64;
}

/// The length of each dimension, outermost first. A single number has none.
using Shape = std::vector<std::size_t>;

struct Array {
  ElementType type = ElementType::f32;
  Shape shape;
  std::string bytes;  ///< Little-endian, last dimension fastest.
  /// The numbers were typed in decimal. Nobody who types 0.1 minds it being rounded to an f32.
  bool from_text = false;

  template <class T>
  static Array of(const std::vector<T>& values, Shape shape) {
    const auto* first = reinterpret_cast<const char*>(values.data());
    return {element_type<T>(), std::move(shape), std::string(first, values.size() * sizeof(T))};
  }

  /// The number of elements.
  std::size_t size() const;

  /// One element, whatever its type. 64-bit integers beyond 2^53 are rounded. Throws
  /// std::out_of_range.
  double at(std::size_t index) const;

  /// The elements, converted to T by value. Throws Error for one that does not fit.
  template <class T>
  std::vector<T> values() const {
    if (type != element_type<T>()) return converted(element_type<T>()).template values<T>();
    std::vector<T> result(size());
    if (!result.empty()) std::memcpy(result.data(), bytes.data(), result.size() * sizeof(T));
    return result;
  }

  friend bool operator==(const Array&, const Array&) = default;

 private:
  Array converted(ElementType wanted) const;
};

}  // namespace weft
