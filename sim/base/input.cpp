#include "base/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "base/unicode.hpp"

namespace weft {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void cannot_read(const std::filesystem::path& path, std::string_view reason) {
  fail(Code{"cannot-read"}, {}, fmt::format("cannot read `{}`: {}", path.string(), reason));
}

struct Encoding {
  std::string_view mark;
  std::size_t unit = 1;  ///< Bytes.
  bool big_endian = false;
};

// UTF-32's little-endian mark starts with UTF-16's, so it comes first.
constexpr std::array marked_encodings{
    Encoding{"\xff\xfe\0\0"sv, 4, false}, Encoding{"\0\0\xfe\xff"sv, 4, true},
    Encoding{"\xff\xfe", 2, false}, Encoding{"\xfe\xff", 2, true}, Encoding{"\xef\xbb\xbf"}};

Encoding detect_encoding(std::string_view bytes) {
  for (const Encoding& encoding : marked_encodings) {
    if (bytes.starts_with(encoding.mark)) return encoding;
  }
  // Without a mark, UTF-16 shows by the zero in one half of each ASCII character.
  const std::string_view sample = bytes.substr(0, 4096);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  const bool utf16 = bytes.size() % 2 == 0 && more > sample.size() / 4 && fewer <= more / 8;
  return utf16 ? Encoding{"", 2, zeros[0] > zeros[1]} : Encoding{};
}

char32_t first_unit(std::string_view bytes, const Encoding& encoding) {
  char32_t value = 0;
  for (std::size_t i = 0; i < encoding.unit; ++i) {
    const std::size_t at = encoding.big_endian ? i : encoding.unit - 1 - i;
    value = value << 8 | static_cast<unsigned char>(bytes[at]);
  }
  return value;
}

/// The first character of UTF-16 or UTF-32.
CodePoint decode_wide(std::string_view bytes, const Encoding& encoding) {
  if (bytes.size() < encoding.unit) return {0xfffd, static_cast<int>(bytes.size()), false};
  const int length = static_cast<int>(encoding.unit);
  const char32_t first = first_unit(bytes, encoding);
  if (first < 0xd800 || (first >= 0xe000 && first <= 0x10ffff)) return {first, length};
  if (length == 2 && first < 0xdc00 && bytes.size() >= 4) {
    const char32_t low_bits = first_unit(bytes.substr(2), encoding) - 0xdc00;
    if (low_bits < 0x400) return {0x10000 + ((first - 0xd800) << 10 | low_bits), 4};
  }
  return {0xfffd, length, false};
}

char32_t from_windows_1252(unsigned char byte) {
  constexpr auto from_0x80 = U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ"sv;
  return byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

/// How many bytes at the start need no decoding. In a large table that is nearly all.
std::size_t printable_ascii(std::string_view bytes) {
  const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
  return std::ranges::find_if_not(bytes, is_printable) - bytes.begin();
}

/// Fails at the character that follows `good_text`.
[[noreturn]] void not_text(std::string name, std::string good_text, bool binary) {
  const auto offset = static_cast<std::uint32_t>(good_text.size());
  append_utf8(good_text, 0xfffd);
  const Span span{std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(good_text)}),
                  offset, 3};
  fail(Code{"not-text"}, span,
       binary ? "this is binary data, not text"
              : "this character is not valid Unicode, and may be Latin-1; save the file as UTF-8");
}

}  // namespace

void check_size(std::string_view name, std::uintmax_t size, std::size_t limit) {
  if (size <= limit) return;
  const bool whole_mebibytes = limit % (1 << 20) == 0;
  fail(Code{"file-too-large"}, {},
       fmt::format("`{}` is larger than the limit of {} {}", name,
                   whole_mebibytes ? limit >> 20 : limit, whole_mebibytes ? "MiB" : "bytes"));
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  std::error_code problem;
  const auto status = std::filesystem::status(path, problem);
  if (problem) cannot_read(path, problem.message());
  if (is_directory(status)) cannot_read(path, "it is a folder");

  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, problem); !problem) {
    check_size(path.string(), size, limit);
    bytes.reserve(size);
  }
  // A device is a terminal, which gives little, or has no end, like /dev/zero.
  if (is_character_file(status)) limit = std::min<std::size_t>(limit, 16 << 20);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) cannot_read(path, std::generic_category().message(errno));
  std::array<char, 1 << 16> chunk;
  while (!std::feof(file.get())) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get())) cannot_read(path, std::generic_category().message(errno));
    check_size(path.string(), bytes.size() + count, limit);
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

Source decode_text(std::string name, std::string_view bytes, LegacyBytes legacy) {
  const Encoding encoding = detect_encoding(bytes);
  const bool narrow = encoding.unit == 1;
  // A tool that keeps the mark as text, and then adds its own, leaves several.
  while (!encoding.mark.empty() && bytes.starts_with(encoding.mark)) {
    bytes.remove_prefix(encoding.mark.size());
  }
  if (narrow && bytes.ends_with('\x1a')) bytes.remove_suffix(1);  // DOS's end-of-file mark.

  std::string text;
  text.reserve(bytes.size() / encoding.unit);
  bool after_return = false;
  while (!bytes.empty()) {
    if (const std::size_t plain = narrow ? printable_ascii(bytes) : 0; plain > 0) {
      text += bytes.substr(0, plain);
      bytes.remove_prefix(plain);
      after_return = false;
      continue;
    }
    CodePoint next = narrow ? decode_utf8(bytes) : decode_wide(bytes, encoding);
    if (!next.valid && narrow && legacy == LegacyBytes::read_as_windows_1252) {
      next = {from_windows_1252(bytes.front()), 1};
    }
    if (!next.valid || next.value == 0) {
      const bool binary = narrow ? bytes.find('\0') != std::string_view::npos : next.valid;
      not_text(std::move(name), std::move(text), binary);
    }
    if (next.value != '\n' || !after_return) {
      append_utf8(text, next.value == '\r' ? '\n' : next.value);
    }
    after_return = next.value == '\r';
    bytes.remove_prefix(next.length);
  }
  return std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(text)});
}

}  // namespace weft
