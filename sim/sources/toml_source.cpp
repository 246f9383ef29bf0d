#include "sources/toml_source.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text/unicode.hpp"

namespace weft {
namespace {

char32_t plain_form(char32_t character) {
  if (character < 0x80) return character;
  if (is_space(character)) return ' ';
  if (is_single_quote(character)) return '\'';
  if (is_double_quote(character)) return '"';
  return is_minus(character) ? '-' : character;
}

/// Copies a source, undoing what a web page or a word processor did to its punctuation. One
/// character takes the place of one, so lines and columns hold for the original too.
class Straightener {
 public:
  explicit Straightener(Source source) : source_(std::move(source)), rest_(source_->text) {}

  std::string run() && {
    while (!rest_.empty()) {
      const char32_t character = plain_form(peek());
      if (character == '#') {
        while (!rest_.empty() && peek() != '\n') copy(peek());
      } else if (character == '"' || character == '\'') {
        copy_string(character);
      } else {
        count_key_parts(character);
        copy(character);
      }
    }
    return std::move(plain_);
  }

 private:
  char32_t peek() const { return decode_utf8(rest_).value; }

  /// Moves past one character, and writes this one for it.
  void copy(char32_t character) {
    append_utf8(plain_, character);
    rest_.remove_prefix(decode_utf8(rest_).length);
  }

  void copy_string(char32_t quote) {
    const bool curly = peek() != quote;
    const std::string triple(3, static_cast<char>(quote));
    if (rest_.starts_with(triple)) return copy_long_string(triple);
    copy(quote);
    while (!rest_.empty() && peek() != '\n') {
      if ((curly ? plain_form(peek()) : peek()) == quote) return copy(quote);
      copy_string_character(quote);
    }
  }

  void copy_long_string(std::string_view triple) {
    const char32_t quote = static_cast<unsigned char>(triple.front());
    for (int i = 0; i < 3; ++i) copy(quote);
    while (!rest_.empty() && !rest_.starts_with(triple)) copy_string_character(quote);
    while (peek() == quote) copy(quote);
  }

  void copy_string_character(char32_t quote) {
    if (quote == '"' && peek() == '\\') copy('\\');
    if (!rest_.empty()) copy(peek());
  }

  void count_key_parts(char32_t character) {
    if (character == '\n' || character == '=' || character == ',') key_parts_ = 1;
    if (character != '.' || ++key_parts_ <= max_toml_key_parts) return;
    const auto offset = static_cast<std::uint32_t>(source_->text.size() - rest_.size());
    fail(Code{"toml-syntax"}, {source_, offset, 1}, "a key may have at most {} parts",
         max_toml_key_parts);
  }

  Source source_;
  std::string_view rest_;
  std::string plain_;
  int key_parts_ = 1;
};

std::uint32_t offset_of(const Source& source, toml::source_position position) {
  if (position.line == 0) return 0;
  if (position.line > source->line_starts.size()) return source->text.size();
  Span at{source, source->line_starts[position.line - 1]};
  const std::uint32_t end = at.offset + at.line_text().size();
  // A character takes at least a byte, so no leap goes too far.
  for (std::uint32_t column = 1; column < position.column && at.offset < end;
       column = at.column()) {
    at.offset = std::min(at.offset + position.column - column, end);
  }
  while (!decode_utf8(source->text, at.offset).valid) ++at.offset;
  return at.offset;
}

}  // namespace

toml::table parse_toml(const Source& source) {
  try {
    return toml::parse(Straightener(source).run());
  } catch (const toml::parse_error& problem) {
    std::string message(problem.description());
    if (message.starts_with("Error ")) message.replace(0, 6, "bad TOML ");
    fail(Code{"toml-syntax"}, span_of(source, problem.source()), message);
  }
}

Span span_of(const Source& source, const toml::source_region& region) {
  const std::uint32_t begin = offset_of(source, region.begin);
  return {source, begin, std::max(offset_of(source, region.end), begin) - begin};
}

}  // namespace weft
