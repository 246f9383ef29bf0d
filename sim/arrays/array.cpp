#include "arrays/array.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "arrays/elements.hpp"
#include "arrays/number_text.hpp"

namespace weft {
namespace {

/// Holds every value of every element type exactly.
using Exact = long double;

/// Calls `function` with a zero of the C++ type that `type` stands for.
template <class Function>
auto with_type(ElementType type, Function function) {
  switch (type) {
    case ElementType::i8: return function(std::int8_t{});
    case ElementType::u8: return function(std::uint8_t{});
    case ElementType::i16: return function(std::int16_t{});
    case ElementType::u16: return function(std::uint16_t{});
    case ElementType::i32: return function(std::int32_t{});
    case ElementType::u32: return function(std::uint32_t{});
    case ElementType::i64: return function(std::int64_t{});
    case ElementType::u64: return function(std::uint64_t{});
    case ElementType::f32: return function(float{});
    case ElementType::f64: break;
  }
  return function(double{});
}

Exact exact_at(const Array& array, std::size_t index) {
  return with_type(array.type, [&](auto value) -> Exact {
    std::memcpy(&value, array.bytes.data() + index * sizeof value, sizeof value);
    return value;
  });
}

/// "1.5 at [0, 2]"
std::string value_and_place(const Array& array, std::size_t index) {
  std::string place;
  std::size_t rest = index;
  for (auto length = array.shape.rbegin(); length != array.shape.rend(); ++length) {
    place = fmt::format("{}{}{}", rest % *length, place.empty() ? "" : ", ", place);
    rest /= *length;
  }
  return element_text(array, index) + (place.empty() ? "" : " at [" + place + "]");
}

template <class T>
bool fits(Exact value) {
  using Limits = std::numeric_limits<T>;
  if constexpr (Limits::is_integer) {
    return value >= Limits::min() && value <= Limits::max() && static_cast<T>(value) == value;
  } else {
    return !std::isfinite(value) || std::isfinite(static_cast<T>(value));
  }
}

/// Whether someone who typed `value` would be surprised to get `rounded`: it vanished, or it was a
/// count that lost its last digits.
template <class T>
bool surprises_typist(Exact value, T rounded) {
  if (rounded == 0) return true;
  const bool is_count = fits<std::int32_t>(value) || fits<std::uint32_t>(value);
  return is_count && parse_number(fmt::format("{}", rounded)) != value;
}

template <class T>
Array convert_to(const Array& array, std::string_view what, std::vector<Diagnostic>& warnings) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values(array.size());
  std::optional<std::size_t> first_rounded;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Exact value = exact_at(array, index);
    if (!fits<T>(value)) {
      fail(Code{"array-value"}, {}, "{} holds {}, but {} takes {}numbers from {} to {}", what,
           value_and_place(array, index), to_string(element_type<T>()),
           Limits::is_integer ? "whole " : "", Limits::lowest(), Limits::max());
    }
    values[index] = static_cast<T>(value);
    if (first_rounded || values[index] == value || std::isnan(value)) continue;
    if (!array.from_text || surprises_typist(value, values[index])) first_rounded = index;
  }
  if (first_rounded) {
    warnings.push_back(warning(Code{"array-rounded"}, {},
                               "{} was rounded from {} to {}: {} became {}", what,
                               to_string(array.type), to_string(element_type<T>()),
                               value_and_place(array, *first_rounded), values[*first_rounded]));
  }
  return Array::of(values, array.shape);
}

}  // namespace

std::size_t size_of(ElementType type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

std::string_view to_string(ElementType type) {
  constexpr std::array names{"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
  return names[static_cast<std::size_t>(type)];
}

std::size_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

std::string shape_text(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::size_t Array::size() const { return bytes.size() / size_of(type); }

double Array::at(std::size_t index) const {
  if (index >= size()) {
    throw std::out_of_range(fmt::format("element {} of an array of {}", index, size()));
  }
  return static_cast<double>(exact_at(*this, index));
}

Array Array::converted(ElementType wanted) const {
  std::vector<Diagnostic> roundings;  // Whoever names the type expects them.
  return convert(*this, wanted, "the array", roundings);
}

std::string element_text(const Array& array, std::size_t index) {
  const Exact value = exact_at(array, index);
  return with_type(
      array.type, [&](auto zero) { return fmt::format("{}", static_cast<decltype(zero)>(value)); });
}

Array convert(const Array& array, ElementType wanted, std::string_view what,
              std::vector<Diagnostic>& warnings) {
  if (array.type == wanted) return array;
  return with_type(wanted,
                   [&](auto zero) { return convert_to<decltype(zero)>(array, what, warnings); });
}

}  // namespace weft
