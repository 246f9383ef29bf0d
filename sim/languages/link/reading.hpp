// What the lexers and parsers of all languages share: a cursor over characters, and one over
// tokens.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/text/unicode.hpp"

namespace weft::linking {

inline bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
inline bool is_word_character(char32_t c) { return is_letter(c) || is_digit(c) || c == '_'; }
/// A name may also hold primes and raised or lowered signs, as in g′ and h⁻¹, though not first.
inline bool continues_name(char32_t c) {
  constexpr std::u32string_view marks = U"′″‴⁗⁺⁻⁼⁽⁾₊₋₌₍₎";
  return is_word_character(c) || marks.find(c) != std::u32string_view::npos;
}

/// The base of a lexer.
class Scanner {
 public:
  explicit Scanner(Source source) : source_(std::move(source)), text_(source_->text) {}

 protected:
  bool at_end() const { return at_ >= text_.size(); }
  bool at_number() const { return is_digit(peek()) || (peek() == '.' && is_digit(peek(1))); }
  bool looking_at(std::string_view text) const { return text_.substr(at_).starts_with(text); }
  char32_t peek(std::size_t bytes = 0) const { return decode_utf8(text_, at_ + bytes).value; }
  void advance() { at_ += decode_utf8(text_, at_).length; }
  /// Passes over the text, if it is next.
  bool skip(std::string_view text) {
    if (!looking_at(text)) return false;
    at_ += text.size();
    return true;
  }
  /// The token that is being scanned, as far as it has come.
  std::string_view taken() const { return text_.substr(start_, at_ - start_); }
  Span span() const { return span_of(source_, taken()); }

  Source source_;
  std::string_view text_;
  std::size_t start_ = 0;  ///< Of that token.
  std::size_t at_ = 0;
};

/// A parser's place among the tokens. It never passes the last, which is the end of the file.
template <class Token>
class TokenCursor {
 public:
  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& previous() const { return tokens_[next_ - 1]; }
  const Token& take() { return peek().kind == Token::Kind::end ? peek() : tokens_[next_++]; }
  /// Whether the token is this sign or keyword.
  bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).is(text); }
  /// Takes the next token if it is this sign or keyword.
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
  }

 protected:
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace weft::linking
