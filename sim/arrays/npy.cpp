// The data of an .npy file: every numeric type of NumPy's, brought to one of ours.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "arrays/array_files.hpp"
#include "arrays/npy_header.hpp"
#include "base/excerpt.hpp"

namespace weft {
namespace {

struct NpyType {
  std::string_view name;  ///< Less the byte order.
  ElementType type;       ///< What it is read as.
  std::size_t size;       ///< Bytes of a number, or of each part of a complex one.

  std::size_t parts() const { return name.front() == 'c' ? 2 : 1; }
};

using enum ElementType;

/// The first entry of each of our types is the one that is written.
constexpr auto npy_types = std::to_array<NpyType>({
    {"i1", i8, 1},
    {"i2", i16, 2},
    {"i4", i32, 4},
    {"i8", i64, 8},
    {"u1", u8, 1},
    {"u2", u16, 2},
    {"u4", u32, 4},
    {"u8", u64, 8},
    {"f4", f32, 4},
    {"f8", f64, 8},
    {"b1", u8, 1},
    {"f2", f32, 2},
    {"f16", f64, 16},
    {"c8", f32, 4},
    {"c16", f64, 8},
    {"c32", f64, 16},
});

const NpyType& type_named(std::string_view name, std::string_view descr) {
  const std::string_view bare = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const NpyType& type : npy_types) {
    if (type.name == bare) return type;
  }
  fail(Code{"npy-type"}, {},
       fmt::format("`{}` holds elements of type {}, which are not numbers; save it with "
                   "`astype('float32')`",
                   name, backquoted(descr)));
}

void check_data_size(std::string_view name, const Shape& shape, std::size_t element_size,
                     std::size_t found) {
  // As a double the product cannot wrap around, and is exact for any size that a file can have.
  auto needed = static_cast<double>(element_size);
  for (const std::size_t length : shape) {
    needed = std::min(needed * static_cast<double>(length), 1e30);
  }
  if (needed == static_cast<double>(found)) return;
  fail(Code{"npy-size"}, {},
       fmt::format("`{}` has shape {}, which takes {:.0f} bytes, but it holds {}: {}", name,
                   shape_text(shape), needed, found,
                   needed > static_cast<double>(found) ? "it was cut short"
                                                       : "something follows the array"));
}

void swap_bytes(std::string& bytes, std::size_t size) {
  for (char* at = bytes.data(); at != bytes.data() + bytes.size(); at += size) {
    std::reverse(at, at + size);
  }
}

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1f;
  const auto fraction = static_cast<float>(bits & 0x3ff);
  float magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 0x1f) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

/// Passes each `From` in the bytes through `function`.
template <class From, class Function>
std::string map_elements(std::string_view bytes, Function function) {
  std::string mapped;
  for (; bytes.size() >= sizeof(From); bytes.remove_prefix(sizeof(From))) {
    From from{};
    std::memcpy(&from, bytes.data(), sizeof from);
    const auto to = function(from);
    mapped.append(reinterpret_cast<const char*>(&to), sizeof to);
  }
  return mapped;
}

std::string real_parts(std::string_view name, const Array& pairs) {
  const std::size_t size = size_of(pairs.type);
  std::string reals;
  for (std::size_t index = 0; index < pairs.size(); index += 2) {
    if (pairs.at(index + 1) != 0) {
      fail(Code{"npy-type"}, {},
           fmt::format("`{}` holds complex numbers with imaginary parts; save its `.real`", name));
    }
    reals.append(pairs.bytes, index * size, size);
  }
  return reals;
}

/// The elements with the last dimension fastest, from an array that has the first fastest.
std::string from_fortran_order(const Array& array) {
  const std::size_t size = size_of(array.type);
  std::string reordered(array.bytes.size(), 0);
  for (std::size_t from = 0; from < array.size(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::size_t length : array.shape) {
      to = to * length + rest % length;
      rest /= length;
    }
    std::memcpy(&reordered[to * size], &array.bytes[from * size], size);
  }
  return reordered;
}

}  // namespace

Array parse_npy(std::string_view name, std::string_view bytes) {
  NpyHeader header = take_npy_header(name, bytes);
  const NpyType& stored = type_named(name, header.descr);
  check_data_size(name, header.shape, stored.size * stored.parts(), bytes.size());

  Array array{stored.type, std::move(header.shape), std::string(bytes)};
  if (header.descr.front() == '>') swap_bytes(array.bytes, stored.size);
  if (stored.name == "f2") array.bytes = map_elements<std::uint16_t>(array.bytes, from_half);
  if (stored.size == 16) {  // The format leaves their layout to the host.
    array.bytes = map_elements<long double>(
        array.bytes, [](long double value) { return static_cast<double>(value); });
  }
  if (stored.parts() == 2) array.bytes = real_parts(name, array);
  if (header.fortran_order) array.bytes = from_fortran_order(array);
  return array;
}

std::string format_npy(const Array& array) {
  const NpyType& type = *std::find_if(npy_types.begin(), npy_types.end(),
                                      [&](const NpyType& each) { return each.type == array.type; });
  const std::string descr = fmt::format("{}{}", type.size == 1 ? '|' : '<', type.name);
  return format_npy_header({.descr = descr, .shape = array.shape}) + array.bytes;
}

}  // namespace weft
