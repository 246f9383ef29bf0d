#include "base/text/unicode.hpp"

#include <fmt/core.h>
#include <unicode/utf8.h>  // Only macros, so the site needs no ICU to link.

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/text/unicode_data.hpp"

namespace weft {
namespace {

using unicode_data::Property;

/// `set` starts with its one ASCII character, if it has one.
bool among(char32_t character, std::u32string_view set) {
  return character < 0x80 ? character == set.front()
                          : set.find(character) != std::u32string_view::npos;
}

char32_t visible_form(char32_t character) {
  constexpr char32_t control_pictures = U'␀';
  if (character < ' ') return control_pictures + character;
  return is_command(character) || U_IS_UNICODE_NONCHAR(character) ? U'\ufffd' : character;
}

std::string with_marks(std::string_view text, std::string_view kept) {
  std::string shown;
  shown.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if ((text[at] >= ' ' && text[at] <= '~') || kept.find(text[at]) != std::string_view::npos) {
      shown += text[at++];
      continue;
    }
    const CodePoint character = decode_utf8(text, at);
    append_utf8(shown, visible_form(character.value));
    at += character.length;
  }
  return shown;
}

}  // namespace

CodePoint decode_utf8(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return {};
  const std::string_view bytes = text.substr(offset, U8_MAX_LENGTH);
  int length = 0;
  UChar32 value = 0;
  U8_NEXT(bytes, length, std::ssize(bytes), value);
  return value < 0 ? CodePoint{0xfffd, 1, false} : CodePoint{static_cast<char32_t>(value), length};
}

void append_utf8(std::string& text, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  text.append(bytes.data(), length);
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

bool is_space(char32_t character) {
  if (character > ' ' && character < 0x80) return false;  // Nearly all of a large table.
  return has(character, Property::white_space) ||
         among(character, U"\u200b\u200c\u200d\u200e\u200f\u2060\ufeff");  // Those of no width.
}

bool is_control(char32_t character) { return has(character, Property::control); }

bool is_command(char32_t character) { return has(character, Property::command); }

bool is_lower_case(char32_t character) { return has(character, Property::lower_case); }

bool is_letter(char32_t character) {
  if (among(character, U"×÷") || is_space(character) || is_single_quote(character)) return false;
  // Accents and subscripts count, for names such as u₀ and Δx². So do the signs that Unicode keeps
  // among the letters of a script, such as ℃ and ・, which released programs may have in names.
  static constexpr auto scripts =
      std::to_array<std::pair<char32_t, char32_t>>({{0xc0, 0x1fff},
                                                    {0x2102, 0x2139},
                                                    {0x2c00, 0x2dff},
                                                    {0x3040, 0xd7ff},
                                                    {0xf900, 0xfdfb},
                                                    {0x10000, 0x1bfff},
                                                    {0x1d400, 0x1d7cb},
                                                    {0x20000, 0x323af}});
  return has(character, Property::in_names) || std::ranges::any_of(scripts, [&](auto script) {
           return character >= script.first && character <= script.second;
         });
}

bool is_single_quote(char32_t character) { return among(character, U"'‘’‚‛′ʼ´"); }

bool is_double_quote(char32_t character) { return among(character, U"\"“”„‟″«»"); }

bool is_minus(char32_t character) { return among(character, U"-\u2212\u2010\u2011\u2012\u2013"); }

std::string describe_character(char32_t character) {
  std::string number = fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
  if (is_space(character) || is_command(character)) return number;
  std::string shown;
  append_utf8(shown, character);
  return character < 0x80 ? fmt::format("`{}`", shown) : fmt::format("`{}` ({})", shown, number);
}

std::string printable(std::string_view text) { return with_marks(text, "\n\t"); }

std::string printable_line(std::string_view text) { return with_marks(text, ""); }

}  // namespace weft
