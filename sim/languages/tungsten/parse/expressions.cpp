// The grammar of expressions, with C's precedence.

#include <algorithm>
#include <limits>

#include "languages/tungsten/parse/parser.hpp"

namespace weft::tungsten {

/// The operator of a compound sign; empty for a plain one.
std::optional<std::string> Parser::accept_assignment_sign() {
  if (accept("=") || accept("<-") || accept("←")) return "";
  for (const std::string_view sign :
       {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}) {
    if (accept(sign)) return std::string(sign.substr(0, sign.size() - 1));
  }
  return std::nullopt;
}

ast::ExprPtr Parser::finish_assignment(ast::ExprPtr target) {
  const std::optional<std::string> op = accept_assignment_sign();
  if (!op) return target;
  ast::ExprPtr value = parse_expression();
  if (!at(";")) {
    const Nesting nesting(state_.depth, max_nesting, peek().span);
    value = finish_assignment(std::move(value));
  }
  return assignment(*op, std::move(target), std::move(value));
}

ast::ExprPtr Parser::assignment(const std::string& op, ast::ExprPtr target, ast::ExprPtr value) {
  note_assigned(*target);
  const Span start = target->span;
  return node(AstExpr::assign, start, op, {std::move(target), std::move(value)});
}

void Parser::note_assigned(const ast::Expr& target) {
  state_.program.moves_arrays |= target.kind == AstExpr::member && target.text == "base";
  const ast::Expr* root = &target;
  while (root->kind == AstExpr::member || root->kind == AstExpr::index)
    root = root->operands[0].get();
  if (root->kind == AstExpr::name) assigned_.insert(root->text);
}

ast::ExprPtr Parser::parse_expression() {
  const Span start = peek().span;
  ast::ExprPtr condition = parse_binary(1);
  if (!at("?")) return condition;
  const Nesting nesting(state_.depth, max_nesting, take().span);
  ast::ExprPtr chosen = parse_expression();
  expect(":");
  return node(AstExpr::conditional, start, "", {condition, chosen, parse_expression()});
}

/// Within an expression, `a<-1` compares with minus one.
bool Parser::at_tight_arrow() const {
  return at("<-") && peek(1).span.offset == peek().span.offset + peek().span.length;
}

ast::ExprPtr Parser::parse_binary(int lowest) {
  const Span start = peek().span;
  ast::ExprPtr left = parse_unary();
  while (true) {
    const bool splits = at_tight_arrow();
    const ast::BinaryOperator* op = ast::binary_operator(splits ? "<" : peek().text);
    if (peek().kind != Token::Kind::symbol || op == nullptr || op->precedence < lowest) return left;
    const std::string sign = splits ? "<" : take().text;
    if (splits) tokens_[next_].text = "-";
    left = node(AstExpr::binary, start, sign, {left, parse_binary(op->precedence + 1)});
  }
}

bool Parser::at_sum_word(std::size_t ahead) const { return at("sum", ahead) || at("Σ", ahead); }

/// `sum(x)` and `sum -x` are sums, unless the kernel has a function or a variable of that name.
void Parser::find_uses_of_sum() {
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (at("function", i) && at_sum_word(i + 1)) state_.defines_sum = true;
    if (!at_sum_word(i)) continue;
    for (const std::string_view after_name :
         {";", ",", ")", "[", "∈", "in", "address", "bank", "<-", "←"})
      state_.declares_sum |= at(after_name, i + 1);
    state_.declares_sum |= peek(i + 1).text.ends_with('=');
  }
}

bool Parser::at_sum() const {
  if (at("∑")) return true;
  if (!at_sum_word(0)) return false;
  const Token::Kind next = peek(1).kind;
  return next == Token::Kind::word || next == Token::Kind::integer || next == Token::Kind::real ||
         at("!", 1) || at("~", 1) || (at("(", 1) && !state_.defines_sum) ||
         ((at("-", 1) || at("+", 1)) && !state_.declares_sum);
}

bool Parser::at_type(std::size_t ahead) const {
  const std::string& word = peek(ahead).text;
  return at_word(ahead) && (ast::builtin_type(word) || state_.aliases.contains(word));
}

bool Parser::at_cast() const {
  if (!at("(") || !at_word(1) || !at(")", 2)) return false;
  // Before an operand, any other word must be meant as a type too, and the checker says so.
  return at_type(1) || at("(", 3) || (at_word(3) && !at("else", 3));
}

ast::ExprPtr Parser::parse_unary() {
  const bool prefixed = at("-") || at("+") || at("!") || at("~") || at("&");
  const bool steps = at("++") || at("--");
  if (!prefixed && !steps && !at_sum() && !at_cast()) return parse_postfix();
  const Span start = peek().span;
  const Nesting nesting(state_.depth, max_nesting, start);
  if (at_cast()) {
    const std::string type = peek(1).text;
    next_ += 3;
    return node(AstExpr::cast, start, type, {parse_unary()});
  }
  const std::string sign = take().text;
  if (steps) {
    ast::ExprPtr target = parse_unary();
    const auto one = std::make_shared<ast::Expr>(ast::Expr{.span = previous().span, .integer = 1});
    return assignment(sign.substr(1), std::move(target), one);
  }
  if (!prefixed) {
    // One sign spans every loop, so `∑ ∑ m[i][j]` says no more.
    ast::ExprPtr term = parse_expression();
    ++sums_;
    return term->kind == AstExpr::sum ? term : node(AstExpr::sum, start, "", {std::move(term)});
  }
  ast::ExprPtr operand = parse_unary();
  if (sign == "&") note_assigned(*operand);
  return node(AstExpr::unary, start, sign, {std::move(operand)});
}

ast::ExprPtr Parser::parse_postfix() {
  ast::ExprPtr value = parse_primary();
  while (ast::ExprPtr longer = parse_suffix(value)) value = std::move(longer);
  return value;
}

/// Null if no suffix follows.
ast::ExprPtr Parser::parse_suffix(const ast::ExprPtr& base) {
  const Span& start = base->span;
  if (at("[") && !at_attributes()) {
    const Nesting nesting(state_.depth, max_nesting, take().span);
    if (accept("]")) return node(AstExpr::channel, start, "", {base});
    ast::ExprPtr index = parse_expression();
    expect("]");
    return node(AstExpr::index, start, "", {base, std::move(index)});
  }
  if (accept(".")) {
    const std::string field = expect_name("a field's name").text;
    if (field == "flip" && at("(") && at(")", 1)) next_ += 2;
    return node(AstExpr::member, start, field, {base});
  }
  if (at("++") || at("--")) {
    note_assigned(*base);
    const std::string sign = take().text.substr(1);
    return node(AstExpr::post_step, start, sign, {base});
  }
  if (at(":") && at_type(1) && !at("(", 2)) {
    take();
    const std::string type = take().text;
    return node(AstExpr::cast, start, type, {base});
  }
  return nullptr;
}

ast::ExprPtr Parser::parse_primary() {
  const Token& token = peek();
  const Span& start = token.span;
  if (token.kind == Token::Kind::string) return node(AstExpr::string, start, take().text);
  if (token.kind == Token::Kind::integer || token.kind == Token::Kind::real || at("∞")) {
    const float real = at("∞") ? std::numeric_limits<float>::infinity() : token.real;
    const AstExpr kind = take().kind == Token::Kind::integer ? AstExpr::integer : AstExpr::real;
    ast::ExprPtr number = std::make_shared<ast::Expr>(
        ast::Expr{.kind = kind, .span = start, .integer = token.integer, .real = real});
    const bool is_unsigned = token.text.ends_with('u') || token.text.ends_with('U');
    return is_unsigned ? node(AstExpr::cast, start, "u32", {number}) : number;
  }
  if (!at("(") && !at("{")) {
    expect_name("a value");
    if (!at("(")) return node(AstExpr::name, start, token.text);
  }
  const Nesting nesting(state_.depth, max_nesting, start);
  if (accept("{")) return node(AstExpr::braces, start, "", parse_list("}"));
  expect("(");
  if (token.kind == Token::Kind::word)
    return node(AstExpr::call, start, token.text, parse_list(")"));
  auto inner = std::make_shared<ast::Expr>(*finish_assignment(parse_expression()));
  expect(")");
  inner->span = since(start);
  return inner;
}

std::vector<ast::ExprPtr> Parser::parse_list(std::string_view closer) {
  std::vector<ast::ExprPtr> items;
  while (!at(closer)) {
    const Span start = peek().span;
    if (closer == "}" && accept(".")) {
      const std::string field = expect_name("a field's name").text;
      if (!accept("<-") && !accept("←")) expect("=");
      items.push_back(node(AstExpr::designated, start, field, {parse_expression()}));
    } else {
      items.push_back(parse_expression());
    }
    if (!accept(",")) break;
  }
  expect(closer);
  return items;
}

/// A node that reaches from `start` to the last token taken.
ast::ExprPtr Parser::node(AstExpr kind, const Span& start, std::string text,
                          std::vector<ast::ExprPtr> operands) const {
  int depth = 0;
  for (const ast::ExprPtr& operand : operands) depth = std::max(depth, operand->depth + 1);
  if (depth > max_expression_depth) {
    fail(Code{"too-deep"}, previous().span,
         "this expression is more than {} operators deep; split it up", max_expression_depth);
  }
  return std::make_shared<ast::Expr>(ast::Expr{.kind = kind,
                                               .span = since(start),
                                               .text = std::move(text),
                                               .operands = std::move(operands),
                                               .depth = depth});
}

}  // namespace weft::tungsten
