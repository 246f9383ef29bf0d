// The part of the grammar between the brackets of a route, such as `[L|L>CR|R]`.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "languages/paint/parse/parser.hpp"

namespace weft::paint {
namespace {

class RouteParser {
 public:
  explicit RouteParser(Tokens& tokens) : tokens_(tokens), opening_(tokens.previous()) {}

  RoutePattern parse() && {
    while (!tokens_.accept_closing("]", opening_)) {
      if (tokens_.accept(";")) {
        end_position();
      } else if (tokens_.accept("ring")) {
        pattern_.ring = true;
      } else if (tokens_.accept("pop")) {
        pattern_.pop = pop_mode();
      } else if (tokens_.accept("combine")) {
        pattern_.combine = combine();
      } else if (!tokens_.accept(",")) {
        add_to_position();
      }
    }
    end_position();
    if (pattern_.positions.empty())
      refuse(opening_.span.through(tokens_.previous().span), "a route needs ports, as in `[L>C]`");
    return std::move(pattern_);
  }

 private:
  [[noreturn]] static void refuse(const Span& where, std::string message) {
    fail(Code{"bad-route"}, where, std::move(message));
  }

  PopMode pop_mode() {
    tokens_.expect("=");
    if (tokens_.accept("advance")) return PopMode::on_advance;
    for (std::size_t mode = 0; mode < pop_mode_names.size(); ++mode) {
      if (tokens_.accept(pop_mode_names[mode])) return static_cast<PopMode>(mode);
    }
    refuse(tokens_.peek().span, "`pop` is one of `adv`, `adv_nop`, `always` and `never`");
  }

  Combine combine() {
    tokens_.expect("=");
    for (std::size_t way = 0; way < combine_names.size(); ++way) {
      if (tokens_.accept(combine_names[way])) return static_cast<Combine>(way);
    }
    refuse(tokens_.peek().span, "`combine` is one of `sum`, `max` and `min`");
  }

  void add_to_position() {
    const Token& token = tokens_.peek();
    if (!token.is_identifier() && !token.is(">") && !token.is("|") && !token.is("*"))
      tokens_.unexpected("a port, `>`, `X`, `|`, `*`, `;` or `]` in this route");
    if (token.is_identifier() && !is_route_word(token.text)) {
      refuse(token.span, fmt::format("`{}` is neither ports (L, R, U, D, C) nor an option (`pop`, "
                                     "`ring`, `combine`); a binding is written `name:value`",
                                     token.text));
    }
    span_ = span_ ? span_.through(token.span) : token.span;
    text_ += tokens_.take().text;
  }

  /// A position is `[bar|] inputs (> or X) outputs [|bar]`, with a `*` anywhere.
  void end_position() {
    if (!span_) return;
    if (std::erase(text_, '*') > 0) {
      if (std::exchange(starred_, true)) refuse(span_, "only one position may have a `*`");
      pattern_.start = static_cast<int>(pattern_.positions.size());
    }
    const std::size_t arrow = text_.find_first_of(">X");
    if (arrow == std::string::npos || arrow != text_.find_last_of(">X"))
      refuse(span_, "a position needs one `>` or `X` between its inputs and its outputs");
    std::string before = text_.substr(0, arrow);
    std::string after = text_.substr(arrow + 1);
    if (before.find('|') == std::string::npos) before.insert(0, 1, '|');
    if (after.find('|') == std::string::npos) after += '|';
    const auto [input_bar, inputs] = split_at_bar(before);
    const auto [outputs, output_bar] = split_at_bar(after);
    if (input_bar.has(Port::core) || output_bar.has(Port::core))
      refuse(span_, "a bar names sides of the region, and `C` is not one; write `[L|L>CR|R]`");
    pattern_.positions.push_back({{inputs, outputs, text_[arrow] == 'X'}, input_bar, output_bar});
    text_.clear();
    span_ = {};
  }

  std::pair<PortSet, PortSet> split_at_bar(std::string_view side) const {
    const std::size_t bar = side.find('|');
    if (bar != side.rfind('|')) refuse(span_, "each side of a position may have one bar");
    return {ports(side.substr(0, bar)), ports(side.substr(bar + 1))};
  }

  static PortSet ports(std::string_view letters) {
    PortSet set;
    for (const Port port : all_ports) {
      if (letters.find(letter(port)) != std::string_view::npos) set.add(port);
    }
    return set;
  }

  Tokens& tokens_;
  const Token& opening_;
  RoutePattern pattern_;
  bool starred_ = false;
  std::string text_;  ///< Of the position being read, without blanks.
  Span span_;
};

}  // namespace

bool is_route_word(std::string_view word) {
  return word.find_first_not_of("LRUDCX") == std::string_view::npos;
}

Brackets classify_brackets(const Tokens& tokens) {
  if (tokens.at(":", 2)) return Brackets::bindings;
  const auto is_any = [](const Token& token, std::initializer_list<std::string_view> spellings) {
    return std::ranges::any_of(spellings, [&](std::string_view it) { return token.is(it); });
  };
  bool has_route_sign = false;
  bool only_route_parts = true;
  std::ptrdiff_t swaps = 0;
  int depth = 0;
  for (std::size_t ahead = 1; tokens.peek(ahead).kind != Token::Kind::end; ++ahead) {
    const Token& token = tokens.peek(ahead);
    depth += int{is_any(token, {"(", "[", "{"})} - int{is_any(token, {")", "]", "}"})};
    if (depth < 0 && token.is(")") && !has_route_sign) return Brackets::range;
    if (depth < 0) break;
    has_route_sign = has_route_sign || (depth == 0 && is_any(token, {">", ";", "="}));
    if (token.is_identifier() && is_route_word(token.text)) {
      swaps += std::ranges::count(token.text, 'X');
    } else if (!is_any(token, {"|", "*", ",", "ring"})) {
      only_route_parts = false;
    }
  }
  return has_route_sign || (only_route_parts && swaps == 1) ? Brackets::route : Brackets::list;
}

RoutePattern parse_route(Tokens& tokens) { return RouteParser{tokens}.parse(); }

}  // namespace weft::paint
