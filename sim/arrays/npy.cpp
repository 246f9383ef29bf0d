// An .npy file: its magic, its version, a Python dictionary that describes the data, and the data,
// in any numeric type of NumPy's, which is brought to one of ours.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <utility>

#include "arrays/array_files.hpp"
#include "base/text/excerpt.hpp"

namespace weft {
namespace {

struct NpyHeader {
  std::string descr;  ///< NumPy's name of the element type, such as "<f4".
  bool fortran_order = false;
  Shape shape;
};

[[noreturn]] void bad_header(std::string_view name, std::string_view why) {
  fail(Code{"npy-header"}, {}, "cannot read `{}` as an .npy file: {}", name, why);
}

/// Reads `{'descr': '<f4', 'fortran_order': False, 'shape': (12, 12), }`.
class DictionaryReader {
 public:
  DictionaryReader(std::string_view name, std::string_view text) : name_(name), rest_(text) {}

  NpyHeader read() {
    NpyHeader header;
    std::set<std::string_view> keys;
    expect(accept("{"));
    while (!accept("}")) {
      const std::string_view key = string();
      expect(keys.insert(key).second && accept(":"));
      read_value(key, header);
      accept(",");
    }
    expect(keys.size() == 3);
    return header;
  }

 private:
  void read_value(std::string_view key, NpyHeader& header) {
    if (key == "descr") {
      if (accept("[")) bad_header(name_, "it holds records; save one plain array of numbers");
      header.descr = string();
    } else if (key == "fortran_order") {
      header.fortran_order = accept("True");
      expect(header.fortran_order || accept("False"));
    } else {
      expect(key == "shape");
      header.shape = shape();
    }
  }

  std::string_view string() {
    const char quote = accept("'") ? '\'' : '"';
    expect(quote == '\'' || accept("\""));
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    expect(text.size() < rest_.size());
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  Shape shape() {
    Shape lengths;
    expect(accept("("));
    while (!accept(")")) {
      if (lengths.size() == max_array_dimensions) {
        bad_header(name_, fmt::format("it has more than {} dimensions", max_array_dimensions));
      }
      const auto read =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), lengths.emplace_back());
      expect(read.ec == std::errc{});
      rest_.remove_prefix(read.ptr - rest_.data());
      accept("L");  // Python 2's mark of a long integer.
      accept(",");
    }
    return lengths;
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(bool found) const {
    if (!found) bad_header(name_, "its header is damaged");
  }

  std::string_view name_;
  std::string_view rest_;
};

/// Removes the header from the front of `bytes`.
NpyHeader take_npy_header(std::string_view name, std::string_view& bytes) {
  const auto take = [&](std::size_t count) {
    if (bytes.size() < count) bad_header(name, "it ends within its header");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  };
  if (bytes.empty()) bad_header(name, "it is empty");
  if (!bytes.starts_with(npy_magic)) {
    bad_header(name, "numpy.save did not write it; if it is text, end its name in .csv");
  }
  take(npy_magic.size());
  const int version = static_cast<unsigned char>(take(2).front());
  if (version < 1 || version > 3) {
    bad_header(name, fmt::format("its version is {}, and Weft reads 1 to 3", version));
  }
  const std::string_view length_bytes = take(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  return DictionaryReader(name, take(length)).read();
}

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
       "`{}` holds elements of type {}, which are not numbers; save it with "
       "`astype('float32')`",
       name, backquoted(descr));
}

void check_data_size(std::string_view name, const Shape& shape, std::size_t element_size,
                     std::size_t found) {
  // As a double the product cannot wrap around, and is exact for any size that a file can have.
  auto needed = static_cast<double>(element_size);
  for (const std::size_t length : shape) {
    needed = std::min(needed * static_cast<double>(length), 1e30);
  }
  if (needed == static_cast<double>(found)) return;
  fail(Code{"npy-size"}, {}, "`{}` has shape {}, which takes {:.0f} bytes, but it holds {}: {}",
       name, shape_text(shape), needed, found,
       needed > static_cast<double>(found) ? "it was cut short" : "something follows the array");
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

double from_long_double(std::string_view name, long double value) {
  const auto rounded = static_cast<double>(value);
  if (std::isinf(rounded) == std::isinf(value) && (rounded == 0) == (value == 0)) return rounded;
  fail(Code{"array-value"}, {}, "`{}` holds {:.6g}, which is too {} for f64", name, value,
       rounded == 0 ? "small" : "large");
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
           "`{}` holds complex numbers with imaginary parts; save its `.real`", name);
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
  if (stored.name == "b1")
    std::ranges::replace_if(
        array.bytes, [](char byte) { return byte != 0; }, 1);
  if (stored.name == "f2") array.bytes = map_elements<std::uint16_t>(array.bytes, from_half);
  if (stored.size == 16) {  // The format leaves their layout to the host.
    array.bytes = map_elements<long double>(
        array.bytes, [&](long double value) { return from_long_double(name, value); });
  }
  if (stored.parts() == 2) array.bytes = real_parts(name, array);
  if (header.fortran_order) array.bytes = from_fortran_order(array);
  return array;
}

std::string format_npy(const Array& array) {
  constexpr std::size_t alignment = 64;  // Of the data, for mapping it into memory.
  constexpr std::size_t preamble = npy_magic.size() + 4;
  const NpyType& type = *std::ranges::find(npy_types, array.type, &NpyType::type);
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 type.size == 1 ? '|' : '<', type.name, shape_text(array.shape));
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ');
  text += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xff),
                                       static_cast<char>(text.size() >> 8)};
  return std::string(npy_magic) + version_and_length + text + array.bytes;
}

}  // namespace weft
