// Cuts a kernel's text into tokens. There are no keywords here: the parser tells a word's meaning
// from its place.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft::tungsten {

struct Token {
  enum class Kind : std::uint8_t { word, integer, real, string, symbol, pragma, end };
  Kind kind = Kind::end;
  /// A symbol in its usual spelling (`<+-` is `+=`), a string's contents, or a pragma's words.
  std::string text;
  Span span;
  std::int64_t integer = 0;
  float real = 0;

  /// Whether it is this symbol or word.
  bool is(std::string_view spelling) const { return kind != Kind::string && text == spelling; }
};

/// The last token is the end. Throws Error.
std::vector<Token> lex(const Source& source);

}  // namespace weft::tungsten
