#include "base/text/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/unicode.hpp"

namespace weft {
namespace {

constexpr std::size_t tab_width = 4;
constexpr std::size_t widest_line = 160;  // In characters.
constexpr std::size_t lead_in = 40;       // Characters kept before the span on a longer line.
constexpr std::size_t longest_quote = 40;

/// The offset of the character with this index, or the text's end.
std::size_t offset_of(std::string_view text, std::size_t characters) {
  std::size_t offset = 0;
  for (; characters > 0 && offset < text.size(); --characters) {
    offset += decode_utf8(text, offset).length;
  }
  return offset;
}

/// The offset at which the last so many characters start.
std::size_t offset_of_last(std::string_view text, std::size_t characters) {
  std::size_t offset = text.size();
  while (characters > 0 && offset > 0) characters -= count_characters(text.substr(--offset, 1));
  return offset;
}

/// Appends text so that each character takes one column: tabs become spaces, and control
/// characters, which a terminal would obey, a visible mark.
void append_visible(std::string& shown, std::string_view text) {
  while (!text.empty()) {
    const CodePoint character = decode_utf8(text);
    if (character.value == '\t') {
      shown.append(tab_width - count_characters(shown) % tab_width, ' ');
    } else if (is_space(character.value)) {
      shown += ' ';
    } else {
      shown += printable_line(text.substr(0, character.length));
    }
    text.remove_prefix(character.length);
  }
}

}  // namespace

std::string excerpt(const Span& span) {
  std::string_view rest = span.line_text();
  std::size_t start =
      std::min<std::size_t>(span.offset - span.file->line_starts[span.line() - 1], rest.size());
  std::string shown;
  const std::size_t left_out = offset_of_last(rest.substr(0, start), lead_in);
  if (offset_of(rest, widest_line) < rest.size() && left_out > 0) {
    shown = "...";
    rest.remove_prefix(left_out);
    start -= left_out;
  }
  const std::string_view window = rest.substr(0, offset_of(rest, widest_line));
  start = std::min(start, window.size());
  const std::string_view marked = window.substr(start, span.length);

  append_visible(shown, window.substr(0, start));
  const std::size_t indent = count_characters(shown);
  append_visible(shown, marked);
  const std::size_t width = std::max<std::size_t>(count_characters(shown) - indent, 1);
  append_visible(shown, window.substr(start + marked.size()));
  if (window.size() < rest.size()) shown += "...";

  const std::string number = fmt::format("{:5}", span.line());
  return fmt::format("{} | {}\n{} | {}^{}\n", number, shown, std::string(number.size(), ' '),
                     std::string(indent, ' '), std::string(width - 1, '~'));
}

std::string backquoted(std::string_view text) {
  const std::size_t end = offset_of(text, longest_quote);
  std::string shown;
  append_visible(shown, text.substr(0, end));
  return fmt::format("`{}{}`", shown, end < text.size() ? "..." : "");
}

}  // namespace weft
