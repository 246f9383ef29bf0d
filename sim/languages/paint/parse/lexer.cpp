#include "languages/paint/parse/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/read_number.hpp"
#include "base/text/strings.hpp"

namespace weft::paint {
namespace {

using linking::is_digit, linking::is_word_character;

/// A quoted word may be the path of a kernel.
bool is_word_part(char32_t c) {
  return is_word_character(c) || is_minus(c) || c == '.' || c == '/';
}
bool is_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

class Lexer : linking::Scanner {
 public:
  using Scanner::Scanner;

  Token next() {
    const std::size_t before = at_;
    skip_blanks();
    start_ = at_;
    Token token = scan();
    token.span = span();
    token.spaced = start_ > before;
    return token;
  }

 private:
  template <class Test>
  std::string take_while(Test wanted) {
    std::string text;
    for (; !at_end() && wanted(peek()); advance())
      append_utf8(text, is_minus(peek()) ? '-' : peek());
    return text;
  }

  void skip_blanks() {
    take_while(is_space);
    while (looking_at("(*")) {
      skip_comment();
      take_while(is_space);
    }
  }

  /// Comments nest. One whose inner `(*` is never closed ends at its first `*)`.
  void skip_comment() {
    start_ = at_;
    const std::size_t first_close = text_.find("*)", start_ + 2);
    at_ += 2;
    if (first_close == std::string_view::npos)
      fail(Code{"layout-syntax"}, span(), "this comment is never closed with `*)`");
    int depth = 1;
    while (comments_nest_ && depth > 0 && !at_end()) {
      const int change = int{looking_at("(*")} - int{looking_at("*)")};
      depth += change;
      at_ += change == 0 ? 1 : 2;
    }
    if (depth == 0) return;
    comments_nest_ = false;  // For the rest of the file, so that it is scanned only once more.
    at_ = first_close + 2;
  }

  Token scan() {
    if (at_end()) return {Token::Kind::end};
    const char32_t first = peek();
    if (at_number()) return {Token::Kind::number, number()};
    if (is_word_character(first))
      return {Token::Kind::identifier, take_while(linking::continues_name)};
    if (is_single_quote(first)) return {Token::Kind::quoted, word()};
    if (is_double_quote(first)) return {Token::Kind::quoted, text()};
    return {Token::Kind::sign, sign()};
  }

  /// Takes whatever clings to the digits, so that `3x` is a bad number and not two arguments.
  std::string number() {
    const auto is_part = [](char32_t c) { return is_word_character(c) || c == '.'; };
    std::string text = take_while(is_part);
    const bool in_exponent = !is_hexadecimal(text) && (text.back() == 'e' || text.back() == 'E');
    if (in_exponent && (is_minus(peek()) || peek() == '+')) {
      text += sign();
      text += take_while(is_part);
    }
    return text;
  }

  std::string word() {
    advance();
    std::string text = take_while(is_word_part);
    if (text.empty())
      fail(Code{"layout-syntax"}, span(), "a word must follow the quote, as in `'grid`");
    if (is_single_quote(peek()) && !is_word_part(peek(decode_utf8(text_, at_).length))) advance();
    return text;
  }

  std::string text() {
    advance();
    const std::size_t first = at_;
    take_while([](char32_t c) { return !is_double_quote(c) && c != '\n'; });
    if (!is_double_quote(peek()))
      fail(Code{"layout-syntax"}, span(), "this text is not closed on its line");
    std::string contents{text_.substr(first, at_ - first)};
    advance();
    return contents;
  }

  std::string sign() {
    for (const std::string_view pair : {"//", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>"}) {
      if (skip(pair)) return std::string{pair};
    }
    const char32_t character = peek();
    advance();
    if (character == U'≠') return "!=";
    if (character == U'≤') return "<=";
    if (character == U'≥') return ">=";
    if (character == U'×') return "*";
    if (character == U'∈') return "in";
    std::string text;
    append_utf8(text, is_minus(character) ? '-' : character);
    return text;
  }

  bool comments_nest_ = true;
};

std::string describe(const Token& token) {
  if (token.kind == Token::Kind::end) return "the end of the file";
  if (token.kind == Token::Kind::sign && count_characters(token.text) == 1)
    return describe_character(decode_utf8(token.text).value);
  return fmt::format("`{}`", token.span.text());
}

template <class T, class... Base>
std::optional<Number> parse_as(std::string_view digits, bool negative, const Span& where,
                               Base... base) {
  T value{};
  const char* const last = digits.data() + digits.size();
  const auto [stop, problem] = read_number(digits.data(), last, value, base...);
  if (stop != last || problem == std::errc::invalid_argument || digits.starts_with('-')) return {};
  if (problem != std::errc{})
    fail(Code{"layout-overflow"}, where, "the number {} is out of range", digits);
  return negative ? -value : value;
}

}  // namespace

Tokens::Tokens(const Source& source) {
  Lexer lexer{source};
  while (tokens_.empty() || tokens_.back().kind != Token::Kind::end)
    tokens_.push_back(lexer.next());
}

const Token& Tokens::expect(std::string_view spelling) {
  if (!peek().is(spelling)) unexpected(fmt::format("`{}`", spelling));
  return take();
}

bool Tokens::accept_closing(std::string_view spelling, const Token& opening) {
  if (peek().kind == Token::Kind::end) {
    fail(Code{"layout-syntax"}, opening.span, "this `{}` is never closed with `{}`", opening.text,
         spelling);
  }
  return accept(spelling);
}

void Tokens::unexpected(std::string_view wanted) const {
  const Token& found = peek();
  if (found.kind != Token::Kind::quoted) refuse_unsupported(found.text, found.span);
  const Span& where = found.kind == Token::Kind::end && next_ > 0 ? previous().span : found.span;
  fail(Code{"layout-syntax"}, where, "expected {}, found {}", wanted, describe(found));
}

std::optional<Number> parse_number(std::string_view text, const Span& where) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || !(is_digit(text.front()) || text.front() == '.')) return {};
  if (is_hexadecimal(text)) return parse_as<std::int64_t>(text.substr(2), negative, where, 16);
  if (std::ranges::all_of(text, is_digit)) return parse_as<std::int64_t>(text, negative, where);
  return parse_as<double>(text, negative, where);
}

void suspect_foreign_comment(Diagnostic& problem) {
  const Span& span = problem.span;
  constexpr std::array codes{"layout-syntax", "layout-type", "missing-parameter"};
  if (std::ranges::count(codes, problem.code) == 0) return;
  const std::string_view line = span.line_text();
  const auto start = static_cast<std::size_t>(span.text().data() - line.data());
  for (const std::string_view mark : {"//", "/*", "#"}) {
    const std::size_t at = line.find(mark);
    if (at >= start + span.length) continue;
    // `//` also divides, but seldom at the start of a line, and mostly by a number.
    const bool leads = trim(line).starts_with(mark);
    if (!leads && !is_letter(decode_utf8(trim(line.substr(at + mark.size()))).value)) continue;
    problem.notes.push_back(
        {fmt::format("`{}` starts no comment in a layout; write one `(* like this *)`", mark)});
    return;
  }
}

void refuse_unsupported(std::string_view word, const Span& where) {
  using Refusal = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Refusal, 3> refusals{{
      {"route", "`route` is not supported; `paint` each route, or use `transport`"},
      {"autoroute", "`autoroute` is not supported; `paint` each route, or use `transport`"},
      {"while", "a layout has no `while`; repeat with `for i in [lo, hi) { … }`, or by recursion"},
  }};
  const auto* const found = std::ranges::find(refusals, word, &Refusal::first);
  if (found != refusals.end()) fail(Code{"unsupported"}, where, std::string{found->second});
}

}  // namespace weft::paint
