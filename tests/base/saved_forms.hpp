// One text in each of the ways in which people save it, for every reader of text to be held to.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text/unicode.hpp"

namespace weft {

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

/// In units of 2 or 4 bytes. No character may lie beyond U+FFFF.
inline std::string widened(std::string_view text, std::size_t unit, bool big_endian) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(decode_utf8(text).length)) {
    for (std::size_t byte = 0; byte < unit; ++byte)
      bytes +=
          static_cast<char>(decode_utf8(text).value >> 8 * (big_endian ? unit - 1 - byte : byte));
  }
  return bytes;
}

/// Straight double quotes become opening and closing ones in turn.
inline std::string with_curly_quotes(std::string_view text) {
  std::string curly;
  for (int quotes = 0; const char byte : text)
    curly += byte != '"' ? std::string(1, byte) : quotes++ % 2 == 0 ? "“" : "”";
  return replaced(curly, "'", "‘");
}

/// The bytes of each form, by its name. `clean` ends in a newline.
inline std::map<std::string, std::string> saved_forms(const std::string& clean) {
  const std::string mark = "\ufeff";
  const std::string crlf = replaced(clean, "\n", "\r\n");
  const std::string unended = clean.substr(0, clean.size() - 1);
  return {
      {"clean", clean},
      {"UTF-8 with a mark", mark + clean},
      {"CRLF", crlf},
      {"CR", replaced(clean, "\n", "\r")},
      {"tabs", replaced(clean, " ", "\t")},
      {"no final newline", unended},
      {"UTF-16LE with a mark", widened(mark + crlf, 2, false)},
      {"UTF-16BE with a mark", widened(mark + clean, 2, true)},
      {"UTF-16LE", widened(clean, 2, false)},
      {"UTF-16BE", widened(clean, 2, true)},
      {"UTF-32LE with a mark", widened(mark + clean, 4, false)},
      {"UTF-32BE with a mark", widened(mark + clean, 4, true)},
      {"non-breaking spaces", replaced(clean, " ", "\u00a0")},
      {"curly quotes", with_curly_quotes(clean)},
      {"pasted into Notepad",
       widened(mark + with_curly_quotes(replaced(replaced(unended, " ", "\u00a0"), "\n", "\r\n")),
               2, false)},
  };
}

}  // namespace weft
