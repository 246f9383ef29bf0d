// From a CSL source to its tokens.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft::csl {

/// Every integer at compile time. A `comptime_int` that does not fit is an error.
using Int = __int128;

struct Token {
  enum class Kind : std::uint8_t { end, name, keyword, builtin, sign, integer, real, string };
  Kind kind = Kind::end;
  Span span;
  std::string text;  ///< Of a string, its bytes.
  Int integer = 0;
  double real = 0;

  bool is(std::string_view word) const {
    return (kind == Kind::sign || kind == Kind::keyword) && text == word;
  }
};

/// The last token is the end. Throws Error.
std::vector<Token> tokens_of(const Source& source);

}  // namespace weft::csl
