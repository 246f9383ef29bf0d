// The grammar of CSL, in every dialect at once. declarations.cpp has the declarations and
// statements, and expressions.cpp the rest.
#pragma once

#include <set>

#include "languages/csl/syntax/tree.hpp"
#include "languages/link/reading.hpp"

namespace weft::csl {

class Parser : public linking::TokenCursor<Token> {
 public:
  explicit Parser(const Source& source) { tokens_ = tokens_of(source); }

  /// Counts a level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  bool at_name(std::size_t ahead = 0) const { return peek(ahead).kind == Token::Kind::name; }
  void expect(std::string_view sign);
  const Token& expect_name(std::string_view what);
  [[noreturn]] void expected(std::string_view what) const;

  /// A node that starts at the next token.
  Node start(Node::Kind kind) const { return {.kind = kind, .span = peek().span}; }
  /// Makes it reach to the last token that was taken.
  Node finish(Node node) const;

  /// Items with commas between them, and perhaps after the last, up to and including `closer`.
  template <class Item>
  void list(Node& into, std::string_view closer, const Item& item) {
    while (!accept(closer)) {
      into.parts.push_back(item());
      if (!accept(",") && !at(closer)) expected(fmt::format("`,` or `{}`", closer));
    }
  }

  // What has been seen in the declaration at hand.
  std::set<std::string> addressed;
  bool has_import = false;

 private:
  int depth_ = 0;
};

Node parse_expression(Parser& parser);
/// An expression that takes no `{ … }` after it, as the result type of a function must not.
Node parse_type(Parser& parser);
Node parse_parameter(Parser& parser);

/// An expression, or an assignment.
Node parse_action(Parser& parser);
/// Whether a block, a branch, a loop or a jump comes next.
bool at_control(const Parser& parser);
Node parse_control(Parser& parser);

}  // namespace weft::csl
