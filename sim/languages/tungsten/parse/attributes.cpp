// Attributes and pragmas. `#pragma dot state on` is another way to write `[[dot.state(on)]]`.
#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "languages/tungsten/parse/parser.hpp"

namespace weft::tungsten {
namespace {

/// Whether the attribute, by its first word, decides what a statement computes or when it runs.
bool changes_meaning(std::string_view word) { return word == "dot" || word == "teardown"; }

/// For an attribute or pragma that Weft does not know. A hint to a compiler changes no value, so a
/// note is enough. Any other might, or is a misspelling of one of the `known` names.
Diagnostic ignored_attribute(const std::string& what, const std::string& name, const Span& span,
                             const std::vector<std::string>& known) {
  for (const std::string_view hint :
       {"uthread", "unroll", "nounroll", "inline", "noinline", "aligned", "hot", "cold", "once"}) {
    if (name.substr(0, name.find('.')) == hint)
      return note(Code{"ignored-attribute"}, span, "{} has no effect", what);
  }
  return warning(Code{"ignored-attribute"}, span, "{} is not understood, and is ignored{}", what,
                 did_you_mean(name, known));
}

}  // namespace

void Parser::read_pragma(const Token& pragma) {
  std::string text = pragma.text;
  std::ranges::replace_if(
      text, [](char c) { return c == '.' || c == '(' || c == ')' || c == ';'; }, ' ');
  std::istringstream words(text);
  Setting setting{.span = pragma.span};
  words >> setting.name;
  if (!changes_meaning(setting.name)) {
    return state_.program.notes.push_back(
        ignored_attribute(fmt::format("`#pragma {}`", pragma.text), setting.name, pragma.span,
                          {"dot", "dot.state", "dot.load", "teardown", "uthread"}));
  }
  for (std::string word; words >> word; setting.value = word) {
    if (!setting.value.empty()) setting.name += "." + setting.value;
  }
  pragmas_.emplace(tokens_.size(), std::move(setting));
}

void Parser::apply_pragmas() {
  while (const auto pragma = pragmas_.extract(next_)) apply(pragma.mapped());
}

void Parser::apply(const Setting& setting) {
  const auto& [name, value, span] = setting;
  if (name == "teardown" && value == "on") {
    marks_.teardown = span;
    return;
  }
  if ((name != "dot.state" && name != "dot.load") || (value != "on" && value != "off")) {
    fail(Code{"bad-attribute"}, span,
         name.starts_with("dot") ? "a sum takes `dot.state` and `dot.load`, each `(on)` or `(off)`"
                                 : "a teardown handler is marked with `#pragma teardown on`");
  }
  (name == "dot.state" ? marks_.chain.continues : marks_.chain.assigns) = value == "on";
  marks_.chained = span;
  state_.program.chains_sums = true;
}

/// Gives the statement that has just been parsed what its marks call for.
ast::StmtPtr Parser::marked(ast::Stmt statement) const {
  if (marks_.chained && sums_ == marks_.sums_before) {
    fail(Code{"bad-attribute"}, marks_.chained,
         "this says how a sum is chained, but its statement holds no `∑`");
  }
  statement.chain = marks_.chain;
  const AstStmt kind = statement.kind;
  auto plain = std::make_shared<ast::Stmt>(std::move(statement));
  if (!marks_.teardown) return plain;
  if (kind == AstStmt::declaration || kind == AstStmt::function || kind == AstStmt::let)
    fail(Code{"bad-attribute"}, marks_.teardown,
         "a teardown handler is a block, not a declaration");
  return std::make_shared<ast::Stmt>(
      ast::Stmt{.kind = AstStmt::teardown, .span = plain->span, .body = {plain}});
}

bool Parser::at_attributes(std::size_t ahead) const { return at("[", ahead) && at("[", ahead + 1); }

void Parser::parse_attributes(Attributes& attributes) {
  while (at_attributes()) {
    next_ += 2;
    while (!at("]")) {
      parse_attribute(attributes);
      if (!accept(",")) break;
    }
    expect("]");
    expect("]");
  }
}

void Parser::parse_attribute(Attributes& attributes) {
  const Token& first = expect_name("an attribute");
  Setting setting{first.text};
  for (; at(".") && at_word(1); next_ += 2) setting.name += "." + peek(1).text;
  setting.span = since(first.span);
  const std::string& name = setting.name;
  const bool is_for_socket = name == "dir" || name == "id" || name == "iq" || name == "oq";
  if (name == "scalar") {
    attributes.scalar = true;
  } else if (is_for_socket && (at("=") || at("("))) {
    attributes.for_socket = setting.span;
    parse_socket_attribute(name, attributes.socket);
  } else if (changes_meaning(first.text)) {
    const bool bracketed = accept("(");
    if (bracketed || accept("=")) setting.value = take().text;
    if (bracketed) expect(")");
    apply(setting);
  } else if (name == "iterator" || name == "stream" || name == "filter") {
    fail(Code{"bad-attribute"}, setting.span, "`{}` is a declaration, not an attribute", name);
  } else {
    ast::refuse_unsupported(name, setting.span);
    while (!at(",") && !at("]") && peek().kind != Token::Kind::end) next_ += past_brackets(0);
    state_.program.notes.push_back(
        ignored_attribute(fmt::format("attribute `{}`", name), name, setting.span,
                          {"scalar", "dir", "id", "iq", "oq", "dot.state", "dot.load", "teardown",
                           "uthread.enable"}));
  }
}

/// From the `=` of `id=3`, or the `(` of `id(3)`.
void Parser::parse_socket_attribute(const std::string& name, ast::SocketAttributes& socket) {
  const bool bracketed = take().is("(");
  if (name == "dir") {
    const Token& direction = take();
    socket.may_receive = direction.text == "in";
    socket.may_send = direction.text == "out";
    if (!socket.may_receive && !socket.may_send)
      fail(Code{"bad-attribute"}, direction.span, "`dir` is either `in` or `out`");
  } else {
    (name == "id"   ? socket.queue
     : name == "iq" ? socket.input_queue
                    : socket.output_queue) = parse_expression();
  }
  if (bracketed) expect(")");
}

}  // namespace weft::tungsten
