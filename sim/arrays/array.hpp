// An array of numbers in the host's memory, and its conversion between element types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft {

enum class ElementType : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

std::size_t size_of(ElementType type);         ///< In bytes.
std::string_view to_string(ElementType type);  ///< "f32"
constexpr bool is_float(ElementType type) { return type >= ElementType::f32; }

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

std::size_t element_count(const Shape& shape);
/// "(12, 12)", "(4,)" or "()", as NumPy shows it.
std::string shape_text(const Shape& shape);

struct Array {
  ElementType type = ElementType::f32;
  Shape shape;
  std::string bytes;  ///< Little-endian, last dimension fastest; size() * size_of(type) of them.
  /// The numbers were typed in decimal. Nobody who types 0.1 minds it being rounded to an f32.
  bool from_text = false;

  template <class T>
  static Array of(const std::vector<T>& values, Shape shape) {
    const auto* first = reinterpret_cast<const char*>(values.data());
    return {element_type<T>(), std::move(shape), std::string(first, values.size() * sizeof(T))};
  }

  std::size_t size() const { return bytes.size() / size_of(type); }

  /// One element, whatever its type. 64-bit integers beyond 2^53 are rounded.
  double at(std::size_t index) const;

  /// The elements, which must be of type T already: see convert().
  template <class T>
  std::vector<T> values() const {
    std::vector<T> result(bytes.size() / sizeof(T));
    if (!result.empty()) std::memcpy(result.data(), bytes.data(), result.size() * sizeof(T));
    return result;
  }

  friend bool operator==(const Array&, const Array&) = default;
};

/// One element, in the fewest digits that tell it from its neighbors of the same type.
std::string element_text(const Array& array, std::size_t index);

/// The array with elements of type `wanted`; `what` names it in messages, such as "u0.npy".
/// - Where every value is kept exactly (3.0 to i16, 0.5 from f64 to f32), nothing is said.
/// - Where values are rounded to the nearest float, one warning is added to `warnings`.
/// - Where a value does not fit (1.5 or 70000 to i16, 1e300 to f32), throws Error, naming it.
Array convert(const Array& array, ElementType wanted, std::string_view what,
              std::vector<Diagnostic>& warnings);

}  // namespace weft
