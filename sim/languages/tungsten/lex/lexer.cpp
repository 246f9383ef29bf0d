#include "languages/tungsten/lex/lexer.hpp"

#include <array>
#include <cmath>
#include <string_view>

#include "base/text/read_number.hpp"
#include "languages/link/reading.hpp"
#include "languages/tungsten/limits.hpp"

namespace weft::tungsten {
namespace {

using linking::is_word_character;

/// Other ways to write a symbol, each with the usual one. These are tried first.
constexpr auto respellings =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"←\u031f", "+="},
                                                                  {"<+-", "+="},
                                                                  {"→", "->"},
                                                                  {"≤", "<="},
                                                                  {"≥", ">="},
                                                                  {"≠", "!="},
                                                                  {"×", "*"}});
/// A longer symbol stands before any that it starts with.
constexpr auto long_symbols = std::to_array<std::string_view>(
    {"<<=", ">>=", "<-", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
     "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "←",  "∀",  "∈",  "∞",  "∑"});
constexpr std::string_view single_symbols = "()[]{},;:.?+-*/%&|^~!<>=";

class Lexer : linking::Scanner {
 public:
  using Scanner::Scanner;

  Token next() {
    skip_blanks();
    start_ = at_;
    const char32_t first = peek();
    if (at_end()) return token(Token::Kind::end, "");
    if (at_number()) return number();
    if (is_double_quote(first)) return string();
    if (first == '#') return pragma();
    if (!is_word_character(first)) return symbol();
    while (linking::continues_name(peek())) advance();
    return token(Token::Kind::word, taken());
  }

 private:
  void skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }

  Token token(Token::Kind kind, std::string_view text) const {
    return {kind, std::string(text), span()};
  }

  void skip_blanks() {
    while (true) {
      if (looking_at("//")) {
        skip_line();
      } else if (looking_at("/*")) {
        start_ = at_;
        at_ += 2;
        const std::size_t close = text_.find("*/", at_);
        if (close == std::string_view::npos)
          fail(Code{"syntax"}, span(), "this comment is never closed");
        at_ = close + 2;
      } else if (!at_end() && is_space(peek())) {
        advance();
      } else {
        return;
      }
    }
  }

  Token symbol() {
    for (const auto& [written, usual] : respellings) {
      if (skip(written)) return token(Token::Kind::symbol, usual);
    }
    for (const std::string_view written : long_symbols) {
      if (skip(written)) return token(Token::Kind::symbol, written);
    }
    const char32_t character = peek();
    advance();
    if (is_minus(character)) return token(Token::Kind::symbol, "-");
    if (single_symbols.find(taken()) != std::string_view::npos)
      return token(Token::Kind::symbol, taken());
    fail(Code{"syntax"}, span(), "{} has no meaning in a kernel", describe_character(character));
  }

  Token number() {
    const bool hex = looking_at("0x") || looking_at("0X");
    const bool binary = looking_at("0b") || looking_at("0B");
    while (is_word_character(peek()) || peek() == '.') {
      const bool signed_exponent =
          !hex && (peek() == 'e' || peek() == 'E') && (peek(1) == '+' || peek(1) == '-');
      advance();
      if (signed_exponent) advance();
    }
    std::string_view digits = taken();
    Token result = token(Token::Kind::integer, digits);
    if (!hex && digits.find_first_of(".eEfF") != std::string_view::npos) {
      if (digits.ends_with('f') || digits.ends_with('F')) digits.remove_suffix(1);
      result.kind = Token::Kind::real;
      result.real = static_cast<float>(read<double>(digits));
      if (std::isinf(result.real))
        fail(Code{"bad-number"}, span(), "`{}` is too large for an `sp`", taken());
      return result;
    }
    if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
    if (hex || binary) digits.remove_prefix(2);
    result.integer = read<std::int64_t>(digits, hex ? 16 : binary ? 2 : 10);
    return result;
  }

  template <class Number, class... Base>
  Number read(std::string_view digits, Base... base) const {
    Number value{};
    const char* const last = digits.data() + digits.size();
    const auto [end, problem] = read_number(digits.data(), last, value, base...);
    if (problem == std::errc{} && end == last) return value;
    fail(Code{"bad-number"}, span(), "`{}` is {}", taken(),
         problem == std::errc::result_out_of_range ? "out of range" : "not a number");
  }

  Token string() {
    std::string contents;
    for (advance(); !is_double_quote(peek()); advance()) {
      const bool escaped = peek() == '\\';
      if (escaped) advance();
      if (at_end() || peek() == '\n') fail(Code{"syntax"}, span(), "this string is never closed");
      append_utf8(contents, escaped && peek() == 'n'   ? '\n'
                            : escaped && peek() == 't' ? '\t'
                                                       : peek());
    }
    advance();
    return token(Token::Kind::string, contents);
  }

  /// In a pragma, a comment must be closed before another opens. Otherwise it is plain text.
  bool skip_closed_comment() {
    if (!looking_at("/*")) return false;
    const std::size_t next = std::min(text_.find("/*", at_ + 2), text_.size());
    const std::size_t close = text_.substr(0, next + 1).find("*/", at_ + 2);
    if (close != std::string_view::npos) at_ = close + 2;
    return close != std::string_view::npos;
  }

  Token pragma() {
    std::string line;
    for (advance(); !at_end() && text_[at_] != '\n' && !looking_at("//");) {
      line += skip_closed_comment() ? ' ' : text_[at_++];
    }
    std::string_view words = line;
    const auto trim = [&] {
      words.remove_prefix(std::min(words.find_first_not_of(" \t"), words.size()));
      words = words.substr(0, words.find_last_not_of(" \t") + 1);
    };
    trim();
    constexpr std::string_view keyword = "pragma";
    if (!words.starts_with(keyword))
      fail(Code{"syntax"}, span(), "there is no preprocessor; use `import name;` and `const`");
    words.remove_prefix(keyword.size());
    trim();
    return token(Token::Kind::pragma, words);
  }
};

}  // namespace

std::vector<Token> lex(const Source& source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::end) {
    if (std::ssize(tokens) > max_tokens) {
      fail(Code{"too-large"}, tokens.back().span,
           "the file has more than {} words, numbers and symbols", max_tokens);
    }
    tokens.push_back(lexer.next());
  }
  return tokens;
}

}  // namespace weft::tungsten
