#include "languages/csl/syntax/parser.hpp"

#include "languages/csl/limits.hpp"

namespace weft::csl {
namespace {

[[noreturn]] void refuse_nesting(const Span& span) {
  fail(Code{"csl-limit"}, span, "this is nested more than {} deep", max_nesting);
}

}  // namespace

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (parser.depth_ == max_nesting) refuse_nesting(parser.peek().span);
  ++parser.depth_;
}

void Parser::expected(std::string_view what) const {
  const Token& found = peek();
  if (found.kind == Token::Kind::end)
    fail(Code{"csl-syntax"}, found.span, "expected {}, but the file ends", what);
  fail(Code{"csl-syntax"}, found.span, "expected {}, not `{}`", what, found.span.text());
}

void Parser::expect(std::string_view sign) {
  if (accept(sign)) return;
  if (sign == ";" && previous().span.line() < peek().span.line())
    fail(Code{"csl-syntax"}, previous().span, "expected `;` after this");
  expected(fmt::format("`{}`", sign));
}

const Token& Parser::expect_name(std::string_view what) {
  if (!at_name()) expected(what);
  return take();
}

Node Parser::finish(Node node) const {
  node.span = node.span.through(previous().span);
  for (const Node& part : node.parts) node.height = std::max(node.height, part.height + 1);
  // A long sum nests without the parser's doing so.
  if (node.height > max_depth / 2) refuse_nesting(previous().span);
  return node;
}

}  // namespace weft::csl
