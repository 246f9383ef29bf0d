// The grammar of statements.
#include "languages/tungsten/override.hpp"
#include "languages/tungsten/parse/parser.hpp"

namespace weft::tungsten {

ast::StmtPtr Parser::parse_statement() {
  const Nesting nesting(state_.depth, max_nesting, peek().span);
  const Override marks(marks_, {marks_.chain, sums_});
  apply_pragmas();
  Attributes attributes;
  parse_attributes(attributes);
  apply_pragmas();
  refuse_foreign_statement();
  const Span start = peek().span;
  ast::Stmt statement;
  if (at_declaration() && !at_reset()) {
    statement.kind = AstStmt::declaration;
    statement.declaration = parse_declaration(attributes);
  } else {
    statement = parse_bare_statement();
  }
  statement.span = since(start);
  statement.scalar |= attributes.scalar;
  return marked(std::move(statement));
}

ast::Stmt Parser::parse_bare_statement() {
  if (accept(";")) return {};
  if (at("{")) return {.body = parse_braced_statements()};
  if (at("if")) return parse_if();
  if (at("return")) return parse_return();
  if (accept("while")) {
    return {.kind = AstStmt::repeat, .value = parse_condition(), .body = {parse_statement()}};
  }
  if (accept("forever")) return {.kind = AstStmt::forever, .body = {parse_statement()}};
  if (accept("break")) {
    expect(";");
    return {.kind = AstStmt::leave_loop};
  }
  if (at("parallel") && (at("{", 1) || at_attributes(1))) {
    take();
    Attributes ignored;
    parse_attributes(ignored);
    return {.kind = AstStmt::parallel, .body = parse_braced_statements()};
  }
  if (at("phase") && peek(1).kind == Token::Kind::string) {
    take();
    const std::string name = take().text;
    return {.kind = AstStmt::phase, .body = {parse_statement()}, .text = name};
  }
  if (at("import") && (at_word(1) || peek(1).kind == Token::Kind::string)) {
    if (marks_.teardown)
      fail(Code{"bad-attribute"}, marks_.teardown, "a teardown handler is a block, not an import");
    parse_import();
    return {};
  }
  if (at("dispatch") && at("(", 1) && at("{", past_brackets(1))) return parse_dispatch();
  if (at_loop()) return parse_loop();
  if (at_reset()) return parse_reset();
  if (at("let") && at_word(1)) return parse_let();
  if (at_function()) return parse_function();
  return parse_simple_statement();
}

std::vector<ast::StmtPtr> Parser::parse_braced_statements() {
  const Span opening = peek().span;
  expect("{");
  std::vector<ast::StmtPtr> statements;
  while (!accept("}")) {
    if (peek().kind == Token::Kind::end) fail(Code{"syntax"}, opening, "this `{` is never closed");
    statements.push_back(parse_statement());
  }
  return statements;
}

ast::ExprPtr Parser::parse_condition() {
  expect("(");
  ast::ExprPtr condition = parse_expression();
  expect(")");
  return condition;
}

ast::Stmt Parser::parse_if() {
  expect("if");
  ast::Stmt branch{
      .kind = AstStmt::branch, .value = parse_condition(), .body = {parse_statement()}};
  if (at(";") && at("else", 1)) take();
  if (accept("else")) branch.body.push_back(parse_statement());
  return branch;
}

ast::Stmt Parser::parse_return() {
  expect("return");
  ast::Stmt statement{.kind = AstStmt::leave_function};
  if (!at(";")) statement.value = parse_expression();
  expect(";");
  return statement;
}

ast::Stmt Parser::parse_dispatch() {
  expect("dispatch");
  ast::Stmt dispatch{.kind = AstStmt::dispatch, .value = parse_condition()};
  expect("{");
  const auto refuse_other_handler = [&] {
    if (!at_word() || !at("(", 1)) return;
    fail(Code{"unsupported"}, peek().span,
         "this `{}` handler is not supported; `dispatch` takes one `wavelet` handler", peek().text);
  };
  if (!at("wavelet")) refuse_other_handler();
  expect("wavelet");
  const std::vector<ast::Declaration> payload = parse_parameters();
  if (payload.size() > 1)
    fail(Code{"syntax"}, payload[1].declarators[0].span, "a wavelet carries only one value");
  if (!payload.empty()) dispatch.declaration = payload[0];
  dispatch.body = {parse_statement()};
  accept(";");
  refuse_other_handler();
  expect("}");
  return dispatch;
}

/// In `let i, j in [0, N)` both names get the bounds.
ast::Stmt Parser::parse_let() {
  expect("let");
  ast::Stmt let{.kind = AstStmt::let};
  do {
    const Token& name = expect_name("the range's name");
    let.ranges.push_back({.name = name.text, .span = name.span});
    if (at(",")) continue;
    parse_bounds(let.ranges.back());
    for (auto range = let.ranges.rbegin() + 1; range != let.ranges.rend() && !range->low; ++range) {
      range->low = let.ranges.back().low;
      range->high = let.ranges.back().high;
      range->step = let.ranges.back().step;
    }
  } while (accept(","));
  expect(";");
  return let;
}

bool Parser::at_reset() const {
  return at("reset") && at_word(1) && (at(";", 2) || at(",", 2)) &&
         !state_.type_names.contains("reset");
}

/// `reset a, b;` is a block of one `reset` for each.
ast::Stmt Parser::parse_reset() {
  const Span start = take().span;
  ast::Stmt block;
  do {
    ast::Stmt reset{.kind = AstStmt::reset, .value = parse_primary()};
    reset.span = since(start);
    block.body.push_back(std::make_shared<ast::Stmt>(std::move(reset)));
  } while (accept(","));
  expect(";");
  return block;
}

bool Parser::at_loop() const {
  return at("∀") || (at_word() && at_bounds(1)) || (at("forall") && at_word(1));
}

void Parser::parse_loop_head(std::vector<ast::Range>& ranges) {
  do {
    if (at("∀") || (at("forall") && at_word(1) && !at_bounds(1))) take();
    const Token& name = expect_name("the name of a range");
    // Each range of `∀i, j` is a level of nesting too.
    int depth = state_.depth + static_cast<int>(ranges.size()) - 1;
    const Nesting nesting(depth, max_nesting, name.span);
    ranges.push_back({.name = name.text, .span = name.span});
    if (at_bounds(0)) parse_bounds(ranges.back());
  } while (accept(","));
  accept(":");
}

ast::Stmt Parser::parse_loop() {
  ast::Stmt loop{.kind = AstStmt::loop};
  parse_loop_head(loop.ranges);
  loop.body = {parse_statement()};
  return loop;
}

/// `in [a, b)` has a comma, which an element of an array named `in` has not.
bool Parser::at_bounds(std::size_t ahead) const {
  if (at("∈", ahead)) return true;
  if (!at("in", ahead) || !at("[", ahead + 1) || at_attributes(ahead + 1)) return false;
  for (std::size_t i = ahead + 2; peek(i).kind != Token::Kind::end; i = past_brackets(i)) {
    if (at(",", i)) return true;
    if (at("]", i) || at(")", i) || at(";", i)) break;
  }
  return false;
}

void Parser::parse_bounds(ast::Range& range) {
  if (!accept("∈")) expect("in");
  expect("[");
  range.low = parse_expression();
  expect(",");
  range.high = parse_expression();
  if (accept(",")) range.step = parse_expression();
  if (!accept(")")) expected("`)`, since a range leaves out its upper bound");
  refuse_step_word();
}

bool Parser::at_typed_send() const { return at_type(0) && at(":", 1); }

/// The target of `wv:out[] <- x`, as a cast of `out[]`.
ast::ExprPtr Parser::parse_typed_send() {
  const Token& type = take();
  expect(":");
  ast::ExprPtr target = parse_postfix();
  if (target->kind != AstExpr::channel) {
    fail(Code{"syntax"}, type.span, "a type stands only before a socket, as in `{}:out[] <- x;`",
         type.text);
  }
  return node(AstExpr::cast, type.span, type.text, {std::move(target)});
}

ast::Stmt Parser::parse_simple_statement() {
  ast::ExprPtr value = finish_assignment(at_typed_send() ? parse_typed_send() : parse_unary());
  const bool acts = value->kind == AstExpr::assign || value->kind == AstExpr::post_step ||
                    value->kind == AstExpr::call || value->kind == AstExpr::channel ||
                    (value->kind == AstExpr::member && value->text == "flip");
  if (!acts) expected("an assignment sign");
  Attributes attributes;
  parse_attributes(attributes);
  expect(";");
  return {.kind = AstStmt::expression, .value = std::move(value), .scalar = attributes.scalar};
}

}  // namespace weft::tungsten
