#include "base/text/strings.hpp"

#include <charconv>

#include "base/text/unicode.hpp"

namespace weft {

std::string_view trim(std::string_view text) {
  while (is_space(decode_utf8(text).value)) text.remove_prefix(decode_utf8(text).length);
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && !decode_utf8(text, last).valid) --last;  // Back to a character's start.
    const CodePoint character = decode_utf8(text, last);
    if (!is_space(character.value) || last + character.length != text.size()) break;
    text.remove_suffix(character.length);
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::optional<int> to_integer(std::string_view text) {
  int value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, problem] = std::from_chars(text.data(), last, value);
  if (problem != std::errc{} || end != last) return std::nullopt;
  return value;
}

}  // namespace weft
