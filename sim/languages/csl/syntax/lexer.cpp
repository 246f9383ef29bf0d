#include "languages/csl/syntax/lexer.hpp"

#include <algorithm>
#include <array>

#include "base/text/read_number.hpp"
#include "languages/link/reading.hpp"

namespace weft::csl {
namespace {

constexpr auto keywords = std::to_array<std::string_view>(
    {"align",  "and",    "asm",  "break", "comptime", "const",  "continue", "else",       "enum",
     "export", "extern", "fn",   "for",   "if",       "inline", "or",       "param",      "return",
     "struct", "switch", "task", "var",   "noinline", "while",  "linkname", "linksection"});

/// A longer one comes before those that it starts with.
constexpr auto signs = std::to_array<std::string_view>(
    {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "%=", "&=",
     "|=",  "^=",  "->", "=>", ".*", "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",  "~",
     "!",   "<",   ">",  "=",  "(",  ")",  "[",  "]",  "{",  "}",  ",",  ";",  ":",  "."});

int digit_value(char32_t c) {
  if (c >= 'a' && c <= 'f') return static_cast<int>(c - 'a') + 10;
  if (c >= 'A' && c <= 'F') return static_cast<int>(c - 'A') + 10;
  return linking::is_digit(c) ? static_cast<int>(c - '0') : 16;
}

/// `packed` and `union` were names until SDK 2.10, so each is a keyword only where no name could
/// stand. That shows by the latest token.
void find_late_keywords(std::vector<Token>& tokens) {
  for (auto next = tokens.rbegin(); next + 1 != tokens.rend(); ++next) {
    Token& word = next[1];
    const bool is_keyword =
        word.text == "union" ? next->is("{")
                             : word.text == "packed" && (next->is("struct") || next->is("union"));
    if (word.kind != Token::Kind::name || !is_keyword) return;
    word.kind = Token::Kind::keyword;
  }
}

class Lexer : linking::Scanner {
 public:
  using Scanner::Scanner;

  std::vector<Token> run() {
    std::vector<Token> tokens;
    do {
      skip_blanks();
      start_ = at_;
      tokens.push_back(next());
      tokens.back().span = span();
      find_late_keywords(tokens);
    } while (tokens.back().kind != Token::Kind::end);
    return tokens;
  }

 private:
  using Kind = Token::Kind;

  [[noreturn]] void refuse(std::string message) const {
    fail(Code{"csl-syntax"}, span(), std::move(message));
  }

  void skip_blanks() {
    while (!at_end()) {
      if (looking_at("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (is_space(peek())) {
        advance();
      } else {
        return;
      }
    }
  }

  Token next() {
    if (at_end()) return {};
    if (linking::is_digit(peek())) return number();
    if (skip("\"")) return {.kind = Kind::string, .text = quoted('"')};
    if (skip("'")) return character();
    if (skip("/*")) refuse("CSL has only comments that start with `//`");
    if (skip("&&")) refuse("CSL spells this `and`");
    if (skip("||")) refuse("CSL spells this `or`");
    const bool is_builtin = skip("@");
    if (linking::is_word_character(peek())) {
      while (linking::is_word_character(peek())) advance();
      const bool is_keyword = std::ranges::count(keywords, taken()) > 0;
      const Kind kind = is_builtin ? Kind::builtin : is_keyword ? Kind::keyword : Kind::name;
      return {.kind = kind, .text = std::string(taken())};
    }
    if (is_builtin) refuse("expected the name of a builtin after `@`");
    for (const std::string_view sign : signs) {
      if (skip(sign)) return {.kind = Kind::sign, .text = std::string(sign)};
    }
    const auto code = static_cast<std::uint32_t>(peek());
    advance();
    refuse(fmt::format("the character U+{:04X} means nothing in CSL", code));
  }

  Token number() {
    const int base = skip("0x") || skip("0X") ? 16 : skip("0b") ? 2 : skip("0o") ? 8 : 10;
    const std::size_t first = at_;
    Token token{.kind = Kind::integer};
    bool overflows = false;
    for (; digit_value(peek()) < base || peek() == '_'; advance()) {
      if (peek() == '_') continue;
      overflows |= token.integer >= Int{1} << 122;
      if (!overflows) token.integer = token.integer * base + digit_value(peek());
    }
    if (base == 10 && (peek() == '.' || peek() == 'e' || peek() == 'E')) return real();
    if (at_ == first || linking::is_word_character(peek())) refuse_number();
    if (overflows) refuse("this number is too large");
    return token;
  }

  Token real() {
    Token token{.kind = Kind::real};
    const auto [end, problem] =
        read_number(&text_[start_], text_.data() + text_.size(), token.real);
    at_ = end - text_.data();
    if (problem != std::errc{}) refuse("this number is out of range");
    if (linking::is_word_character(peek())) refuse_number();
    return token;
  }

  [[noreturn]] void refuse_number() {
    while (linking::is_word_character(peek())) advance();
    refuse(fmt::format("`{}` is not a number", taken()));
  }

  Token character() {
    const std::string bytes = quoted('\'');
    if (bytes.size() != 1) refuse("a character in single quotes is one byte");
    return {.kind = Kind::integer, .integer = static_cast<unsigned char>(bytes[0])};
  }

  std::string quoted(char quote) {
    std::string bytes;
    while (!skip({&quote, 1})) {
      if (at_end() || peek() == '\n') refuse("the closing quote is missing");
      bytes += skip("\\") ? escaped() : text_[at_++];
    }
    return bytes;
  }

  char escaped() {
    constexpr std::string_view letters = "nrt0\\'\"";
    constexpr std::string_view meanings{"\n\r\t\0\\'\"", letters.size()};
    for (std::size_t i = 0; i < letters.size(); ++i) {
      if (skip(letters.substr(i, 1))) return meanings[i];
    }
    if (!skip("x") || digit_value(peek()) > 15 || digit_value(peek(1)) > 15)
      refuse(R"(after a backslash comes one of n, r, t, \, ' and ", or x and two digits)");
    const int byte = digit_value(peek()) * 16 + digit_value(peek(1));
    at_ += 2;
    return static_cast<char>(byte);
  }
};

}  // namespace

std::vector<Token> tokens_of(const Source& source) { return Lexer(source).run(); }

}  // namespace weft::csl
