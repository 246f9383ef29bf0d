#include "arrays/npy_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>

#include "arrays/array_files.hpp"

namespace weft {
namespace {

[[noreturn]] void bad_header(std::string_view name, std::string_view why) {
  fail(Code{"npy-header"}, {}, fmt::format("cannot read `{}` as an .npy file: {}", name, why));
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

}  // namespace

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

std::string format_npy_header(const NpyHeader& header) {
  constexpr std::size_t alignment = 64;  // Of the data, for mapping it into memory.
  constexpr std::size_t preamble = npy_magic.size() + 4;
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", header.descr,
                  header.fortran_order ? "True" : "False", shape_text(header.shape));
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ');
  text += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xff),
                                       static_cast<char>(text.size() >> 8)};
  return std::string(npy_magic) + version_and_length + text;
}

}  // namespace weft
