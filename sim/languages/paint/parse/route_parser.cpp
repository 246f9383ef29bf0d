// The part of the grammar between the brackets of a route, such as `[L|L>CR|R]`.
#include <fmt/core.h>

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

  void add_to_position() {
    const Token& token = tokens_.peek();
    if (!token.is_identifier() && !token.is(">") && !token.is("|") && !token.is("*"))
      tokens_.unexpected("a port, `>`, `X`, `|`, `*`, `;` or `]` in this route");
    if (token.is_identifier() && token.text.find_first_not_of("LRUDCX") != std::string::npos) {
      refuse(token.span, fmt::format("`{}` is neither ports (L, R, U, D, C) nor an option (`pop`, "
                                     "`ring`); a binding is written `name:value`",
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

RoutePattern parse_route(Tokens& tokens) { return RouteParser{tokens}.parse(); }

}  // namespace weft::paint
