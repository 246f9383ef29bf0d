// The text of a layout as tokens, and a cursor over them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "base/diagnostic.hpp"
#include "languages/link/reading.hpp"

namespace weft::paint {

struct Token {
  enum class Kind : std::uint8_t {
    identifier,  ///< Keywords too: they are special only where the grammar wants them.
    number,
    quoted,  ///< 'word or "text"; `text` is without the quotes.
    sign,    ///< An operator, a bracket, or any other character.
    end,
  };
  Kind kind = Kind::end;
  std::string text;
  Span span;
  bool spaced = false;  ///< A blank or a comment stands before it.

  /// Whether it is this sign or keyword.
  bool is(std::string_view spelling) const { return kind != Kind::quoted && text == spelling; }
  bool is_identifier() const { return kind == Kind::identifier; }
};

class Tokens : public linking::TokenCursor<Token> {
 public:
  /// Throws Error for a comment or a text that is never closed.
  explicit Tokens(const Source& source);

  std::span<const Token> all() const { return tokens_; }
  const Token& expect(std::string_view spelling);
  /// Takes the bracket that closes `opening`, if it is next. Throws Error at the end of the file.
  bool accept_closing(std::string_view spelling, const Token& opening);
  /// Throws Error: the next token is not what the grammar wants.
  [[noreturn]] void unexpected(std::string_view wanted) const;
};

using Number = std::variant<std::int64_t, double>;

/// A decimal, hexadecimal or floating-point number with an optional sign; nothing if the text is
/// not one. Throws Error at `where` if it is one but out of range.
std::optional<Number> parse_number(std::string_view text, const Span& where);

/// Adds a note if the problem lies in what another language would take for a comment.
void suspect_foreign_comment(Diagnostic& problem);

/// Throws Error if `word` belongs to a feature that Weft's layouts lack.
void refuse_unsupported(std::string_view word, const Span& where);

}  // namespace weft::paint
