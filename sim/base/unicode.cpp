#include "base/unicode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>

namespace weft {
namespace {

struct Range {
  char32_t first;
  char32_t last;
};

bool within(char32_t character, std::initializer_list<Range> ranges) {
  return std::any_of(ranges.begin(), ranges.end(), [character](Range range) {
    return character >= range.first && character <= range.last;
  });
}

bool among(char32_t character, std::u32string_view set) {
  return set.find(character) != std::u32string_view::npos;
}

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/// The first character that needs a sequence of each length.
constexpr std::array<char32_t, 5> first_of_length{0, 0, 0x80, 0x800, 0x10000};

/// Copying one of these is several times faster than building it field by field.
constexpr auto ascii = [] {
  std::array<CodePoint, 0x80> characters;
  for (char32_t value = 0; value < characters.size(); ++value) characters[value] = {value, 1};
  return characters;
}();

}  // namespace

CodePoint decode_utf8(std::string_view text, std::size_t offset) {
  constexpr CodePoint invalid{.value = 0xfffd, .length = 1, .valid = false};
  if (offset >= text.size()) return {};
  const auto lead = static_cast<unsigned char>(text[offset]);
  if (lead < 0x80) return ascii[lead];
  const int length = std::countl_one(lead);
  if (length < 2 || length > 4 || offset + length > text.size()) return invalid;
  char32_t value = lead & (0x7f >> length);
  for (const char byte : text.substr(offset + 1, length - 1)) {
    if (!is_continuation(byte)) return invalid;
    value = value << 6 | (byte & 0x3f);
  }
  const bool is_character = within(value, {{0, 0xd7ff}, {0xe000, 0x10ffff}});
  return is_character && value >= first_of_length[length] ? CodePoint{value, length} : invalid;
}

void append_utf8(std::string& text, char32_t character) {
  int length = 4;
  while (character < first_of_length[length]) --length;
  const unsigned length_mark = length == 1 ? 0 : 0xff00U >> length;
  text += static_cast<char>(length_mark | character >> 6 * (length - 1));
  for (int shift = 6 * (length - 2); shift >= 0; shift -= 6) {
    text += static_cast<char>(0x80 | (character >> shift & 0x3f));
  }
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

bool is_space(char32_t character) {
  if (character < 0x80) return character == ' ' || within(character, {{'\t', '\r'}});
  return within(character, {{0x2000, 0x200f}, {0x2028, 0x2029}}) ||
         among(character, U"\u0085\u00a0\u1680\u202f\u205f\u2060\u3000\ufeff");
}

bool is_control(char32_t character) { return within(character, {{0, 0x1f}, {0x7f, 0x9f}}); }

bool is_letter(char32_t character) {
  if (character < 0x80) return within(character, {{'a', 'z'}, {'A', 'Z'}});
  if (among(character, U"×÷") || is_space(character) || is_single_quote(character)) return false;
  // Whole blocks of scripts, with their combining accents; the gaps hold punctuation and signs.
  // Subscripts and superscripts count too, for names such as u₀ and Δx².
  return among(character, U"µªº¹²³") || within(character, {{0xc0, 0x1fff},
                                                           {0x2070, 0x2079},
                                                           {0x207f, 0x2089},
                                                           {0x2090, 0x209c},
                                                           {0x2102, 0x2139},
                                                           {0x2c00, 0x2dff},
                                                           {0x3040, 0xd7ff},
                                                           {0xf900, 0xfdfb},
                                                           {0x10000, 0x1bfff},
                                                           {0x1d400, 0x1d7cb},
                                                           {0x20000, 0x323af}});
}

bool is_single_quote(char32_t character) { return among(character, U"'‘’‚‛′ʼ´"); }

bool is_double_quote(char32_t character) { return among(character, U"\"“”„‟″«»"); }

bool is_minus(char32_t character) { return among(character, U"-\u2212\u2010\u2011\u2012\u2013"); }

std::string describe_character(char32_t character) {
  std::string number = fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
  if (is_space(character) || is_control(character)) return number;
  std::string shown;
  append_utf8(shown, character);
  return character < 0x80 ? fmt::format("`{}`", shown) : fmt::format("`{}` ({})", shown, number);
}

}  // namespace weft
