#include "base/text/unicode.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace weft {
namespace {

bool in_category(char32_t character, std::uint32_t categories) {
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & categories) != 0;
}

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
  return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0 ||
         among(character, U"\u200b\u200c\u200d\u200e\u200f\u2060\ufeff");  // Those of no width.
}

bool is_control(char32_t character) { return in_category(character, U_GC_CC_MASK); }

bool is_command(char32_t character) {
  return in_category(character, U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK) ||
         u_hasBinaryProperty(static_cast<UChar32>(character), UCHAR_BIDI_CONTROL) != 0;
}

bool is_lower_case(char32_t character) { return in_category(character, U_GC_LL_MASK); }

bool is_letter(char32_t character) {
  if (among(character, U"×÷") || is_space(character) || is_single_quote(character)) return false;
  // Accents and subscripts count, for names such as u₀ and Δx². So do the signs that Unicode keeps
  // among the letters of a script, such as ℃ and ・, which released programs may have in names.
  UErrorCode status = U_ZERO_ERROR;
  static const icu::UnicodeSet scripts(
      uR"([\u00c0-\u1fff \u2102-\u2139 \u2c00-\u2dff \u3040-\ud7ff \uf900-\ufdfb)"
      uR"( \U00010000-\U0001bfff \U0001d400-\U0001d7cb \U00020000-\U000323af])",
      status);
  return in_category(character, U_GC_L_MASK | U_GC_M_MASK | U_GC_NO_MASK) ||
         scripts.contains(static_cast<UChar32>(character)) != 0;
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
