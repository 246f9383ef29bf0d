// Just enough Unicode for lexers: what people paste from web pages and type on their keyboards.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weft {

struct CodePoint {
  char32_t value = 0;
  int length = 0;  ///< In bytes.
  bool valid = true;
};

/// The character that starts at `offset`. At the end of the text it is 0, of length 0; a byte that
/// starts no valid character is U+FFFD, of length 1. A Source holds only valid characters.
CodePoint decode_utf8(std::string_view text, std::size_t offset = 0);
void append_utf8(std::string& text, char32_t character);
std::size_t count_characters(std::string_view text);

/// Any blank, '\n' included: also the non-breaking, thin and zero-width ones.
bool is_space(char32_t character);
/// An ASCII or Latin-1 control character, '\t' and '\n' among them.
bool is_control(char32_t character);
/// One that a terminal would obey rather than show: a control character, a line separator, or a
/// mark that changes the direction of writing.
bool is_command(char32_t character);
bool is_lower_case(char32_t character);
/// A letter of any script. Not '_', a digit, or a sign such as ∞, ← and ×.
bool is_letter(char32_t character);
/// ' and the curly forms that editors put in its place.
bool is_single_quote(char32_t character);
/// " and the curly forms that editors put in its place.
bool is_double_quote(char32_t character);
/// - and the minus sign and dashes that editors put in its place.
bool is_minus(char32_t character);

/// "`@`", "`§` (U+00A7)" or, for what cannot be seen, "U+0007". For messages.
std::string describe_character(char32_t character);

/// Any bytes as text that is safe in a terminal, HTML and XML. Each command but '\n' and '\t', each
/// noncharacter and each byte that is not UTF-8 becomes one visible mark, such as ␛ or U+FFFD.
std::string printable(std::string_view text);
/// The same for a name or a cell, in which '\n' and '\t' become marks too.
std::string printable_line(std::string_view text);

}  // namespace weft
