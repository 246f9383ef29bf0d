#include "base/strings.hpp"

#include "base/unicode.hpp"

namespace weft {

std::string_view trim(std::string_view text) {
  while (is_space(decode_utf8(text).value)) text.remove_prefix(decode_utf8(text).length);
  std::size_t end = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const CodePoint character = decode_utf8(text, offset);
    offset += character.length;
    if (!is_space(character.value)) end = offset;
  }
  return text.substr(0, end);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

}  // namespace weft
