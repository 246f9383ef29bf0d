// Declarations and statements.
#include <algorithm>

#include "languages/csl/syntax/parser.hpp"

namespace weft::csl {
namespace {

Node parenthesised(Parser& parser) {
  parser.expect("(");
  Node inner = parse_action(parser);
  parser.expect(")");
  return inner;
}

/// Returns the alignment.
Node parse_attributes(Parser& parser, Node& link_name) {
  Node alignment;
  for (;;) {
    if (parser.accept("align")) {
      alignment = parenthesised(parser);
    } else if (parser.accept("linkname")) {
      link_name = parenthesised(parser);
    } else if (parser.accept("linksection")) {
      parenthesised(parser);  // Where a variable lies changes nothing that Weft models.
    } else {
      return alignment;
    }
  }
}

Node parse_variable(Parser& parser, std::uint16_t flags) {
  const Token& keyword = parser.take();
  if (!keyword.is("var")) flags |= Node::is_const;
  if (keyword.is("param") || keyword.text == "color") flags |= Node::is_param;
  const Token& name = parser.expect_name("the name of the variable");
  Node node{.kind = Node::Kind::variable, .flags = flags, .span = name.span, .text = name.text};
  node.parts.resize(4);
  if (keyword.text == "color") {
    node.parts[0] = {.kind = Node::Kind::name, .span = keyword.span, .text = keyword.text};
  } else if (parser.accept(":")) {
    node.parts[0] = parse_expression(parser);
  }
  node.parts[3] = parse_attributes(parser, node.parts[2]);
  const bool needs_value =
      keyword.is("const") ? !node.has(Node::is_extern) && !node[0] : keyword.is("var") && !node[0];
  if (needs_value && !parser.at("=")) parser.expected("`=` and a value");
  if (parser.accept("=")) node.parts[1] = parse_expression(parser);
  parser.expect(";");
  for (const Node& part : node.parts) node.height = std::max(node.height, part.height + 1);
  return node;
}

bool at_variable(const Parser& parser, std::size_t ahead = 0) {
  return parser.at("const", ahead) || parser.at("var", ahead);
}

Node parse_statement(Parser& parser) {
  if (at_variable(parser)) return parse_variable(parser, 0);
  if (parser.at("comptime") && at_variable(parser, 1)) {
    parser.take();
    return parse_variable(parser, Node::is_comptime);
  }
  const bool may_end_in_block = at_control(parser) && !parser.at("return") && !parser.at("break");
  Node node = parse_action(parser);
  if (!may_end_in_block || !parser.previous().is("}")) parser.expect(";");
  return node;
}

void parse_block(Parser& parser, Node& node) {
  node.kind = Node::Kind::block;
  parser.expect("{");
  while (!parser.accept("}")) {
    if (parser.peek().kind == Token::Kind::end)
      fail(Code{"csl-syntax"}, node.span, "this `{` is never closed");
    if (!parser.accept(";")) node.parts.push_back(parse_statement(parser));
  }
}

void parse_if(Parser& parser, Node& node) {
  node.kind = Node::Kind::if_;
  node.parts.push_back(parenthesised(parser));
  node.parts.push_back(parse_action(parser));
  if (parser.at(";") && parser.at("else", 1)) parser.take();
  node.parts.push_back(parser.accept("else") ? parse_action(parser) : Node{});
}

void parse_while(Parser& parser, Node& node) {
  node.kind = Node::Kind::while_;
  node.parts.push_back(parenthesised(parser));
  node.parts.push_back(parser.accept(":") ? parenthesised(parser) : Node{});
  node.parts.push_back(parse_action(parser));
}

void parse_for(Parser& parser, Node& node) {
  const auto capture = [&] {
    const Token& name = parser.expect_name("a name");
    return Node{.kind = Node::Kind::parameter, .span = name.span, .text = name.text};
  };
  node.kind = Node::Kind::for_;
  node.parts.push_back(parenthesised(parser));
  parser.expect("|");
  node.parts.push_back(capture());
  node.parts.push_back(parser.accept(",") ? capture() : Node{});
  parser.expect("|");
  node.parts.push_back(parse_action(parser));
}

void parse_switch(Parser& parser, Node& node) {
  node.kind = Node::Kind::switch_;
  node.parts.push_back(parenthesised(parser));
  parser.expect("{");
  while (!parser.accept("}")) {
    Node arm = parser.start(Node::Kind::arm);
    arm.parts.emplace_back();
    if (parser.accept("else")) {
      parser.expect("=>");
    } else {
      if (parser.at("=>")) parser.expected("a case");
      parser.list(arm, "=>", [&] { return parse_expression(parser); });
    }
    arm.parts[0] = parse_action(parser);
    node.parts.push_back(parser.finish(std::move(arm)));
    if (!parser.accept(",") && !parser.at("}") && !parser.previous().is("}"))
      parser.expected("`,` or `}`");
  }
}

void parse_jump(Parser& parser, Node& node) {
  const Token& keyword = parser.take();
  node.kind = keyword.is("return")  ? Node::Kind::return_
              : keyword.is("break") ? Node::Kind::break_
                                    : Node::Kind::continue_;
  if (!keyword.is("return") && parser.accept(":")) node.text = parser.expect_name("a label").text;
  const bool bare = std::ranges::any_of(std::array{";", ",", ")", "}", "else"},
                                        [&](const char* sign) { return parser.at(sign); });
  node.parts.push_back(bare ? Node{} : parse_expression(parser));
}

void mark_addressed(Node& node, const std::set<std::string>& names) {
  const bool declares = node.kind == Node::Kind::variable || node.kind == Node::Kind::parameter;
  if (declares && names.contains(node.text)) node.flags |= Node::is_addressed;
  for (Node& part : node.parts) mark_addressed(part, names);
}

Node parse_function(Parser& parser, std::uint16_t flags) {
  if (parser.take().is("task")) flags |= Node::is_task;
  const Token& name = parser.expect_name("the name of the function");
  Node node{.kind = Node::Kind::function, .flags = flags, .span = name.span, .text = name.text};
  node.parts.resize(3);
  parser.expect("(");
  parser.list(node, ")", [&] { return parse_parameter(parser); });
  parse_attributes(parser, node.parts[2]);
  if (parser.at("{")) parser.expected("the type of the result, such as `void`");
  node.parts[0] = parse_type(parser);
  parse_attributes(parser, node.parts[2]);
  if (node.has(Node::is_extern)) {
    parser.expect(";");
  } else {
    if (!parser.at("{")) parser.expected("`{`");
    node.parts[1] = parse_control(parser);
  }
  mark_addressed(node, parser.addressed);
  return node;
}

Node parse_declaration(Parser& parser) {
  const bool is_layout = parser.at_name() && parser.peek().text == "layout";
  if (is_layout || parser.at("comptime")) {
    Node node = parser.start(is_layout ? Node::Kind::layout : Node::Kind::comptime);
    parser.take();
    if (!parser.at("{")) parser.expected("`{`");
    node.parts.push_back(parse_control(parser));
    return node;
  }
  std::uint16_t flags = 0;
  if (parser.accept("export")) flags |= Node::is_export;
  if (parser.accept("extern")) flags |= Node::is_extern;
  if (parser.accept("inline")) flags |= Node::is_inline;
  if (parser.accept("noinline")) flags |= Node::is_noinline;
  if (parser.at("fn") || parser.at("task")) return parse_function(parser, flags);
  const bool is_color = parser.at_name() && parser.peek().text == "color";
  if (!at_variable(parser) && !parser.at("param") && !is_color)
    parser.expected("a declaration, such as `const`, `var`, `param`, `fn` or `task`");
  return parse_variable(parser, flags);
}

}  // namespace

bool at_control(const Parser& parser) {
  const std::size_t ahead = parser.at_name() && parser.at(":", 1) ? 2 : 0;
  if (parser.at("{", ahead) || parser.at("while", ahead) || parser.at("for", ahead)) return true;
  if (parser.at("inline", ahead) && parser.at("for", ahead + 1)) return true;
  return std::ranges::any_of(std::array{"if", "switch", "return", "break", "continue", "comptime"},
                             [&](const char* keyword) { return parser.at(keyword); });
}

Node parse_control(Parser& parser) {
  const Parser::Nested nested(parser);
  Node node = parser.start(Node::Kind::comptime);
  if (parser.at_name()) {
    node.text = parser.take().text;
    parser.take();
  }
  if (parser.accept("inline")) node.flags |= Node::is_inline;
  if (parser.at("{")) {
    parse_block(parser, node);
  } else if (parser.accept("if")) {
    parse_if(parser, node);
  } else if (parser.accept("while")) {
    parse_while(parser, node);
  } else if (parser.accept("for")) {
    parse_for(parser, node);
  } else if (parser.accept("switch")) {
    parse_switch(parser, node);
  } else if (parser.accept("comptime")) {
    node.parts.push_back(parse_action(parser));
  } else {
    parse_jump(parser, node);
  }
  return parser.finish(std::move(node));
}

File parse(const Source& source) {
  File file{source};
  Parser parser(source);
  while (parser.peek().kind != Token::Kind::end) {
    if (parser.accept(";")) continue;
    parser.addressed.clear();
    parser.has_import = false;
    Node& node = file.declarations.emplace_back(parse_declaration(parser));
    if (parser.has_import) node.flags |= Node::imports;
    if (node.text.empty()) continue;
    const auto [first, is_new] = file.index_of.emplace(node.text, file.declarations.size() - 1);
    if (is_new) continue;
    throw Error(error(Code{"csl-name"}, node.span, "`{}` is declared twice", node.text)
                    .with_note("here is the first", file.declarations[first->second].span));
  }
  return file;
}

}  // namespace weft::csl
