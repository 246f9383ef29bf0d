// Expressions, and with them types.
#include <algorithm>
#include <array>

#include "languages/csl/syntax/parser.hpp"

namespace weft::csl {
namespace {

using Kind = Node::Kind;

struct Infix {
  std::string_view text;
  Sign sign;
  int strength;
};

constexpr auto infixes = std::to_array<Infix>({
    {"or", Sign::logical_or, 1},
    {"and", Sign::logical_and, 2},
    {"==", Sign::equal, 3},
    {"!=", Sign::not_equal, 3},
    {"<", Sign::less, 3},
    {"<=", Sign::less_equal, 3},
    {">", Sign::greater, 3},
    {">=", Sign::greater_equal, 3},
    {"&", Sign::bit_and, 4},
    {"|", Sign::bit_or, 4},
    {"^", Sign::bit_xor, 4},
    {"<<", Sign::shift_left, 5},
    {">>", Sign::shift_right, 5},
    {"+", Sign::add, 6},
    {"-", Sign::subtract, 6},
    {"*", Sign::multiply, 7},
    {"/", Sign::divide, 7},
    {"%", Sign::remainder, 7},
});

const Infix* find_infix(std::string_view text) {
  const auto* found = std::ranges::find(infixes, text, &Infix::text);
  return found == infixes.end() ? nullptr : found;
}

/// A node whose first part has been read already.
Node around(Kind kind, Node first) {
  Node node{.kind = kind, .span = first.span};
  node.parts.push_back(std::move(first));
  return node;
}

void read_expressions(Parser& parser, Node& into, std::string_view closer) {
  parser.list(into, closer, [&] { return parse_expression(parser); });
}

/// After `.` and `:`, where a keyword such as `task` is a name like any other.
std::string field_name(Parser& parser) {
  if (parser.peek().kind == Token::Kind::keyword) return parser.take().text;
  return parser.expect_name("the name of a field").text;
}

Node parse_initializer(Parser& parser, Node node) {
  parser.expect("{");
  parser.list(node, "}", [&] {
    Node field = parser.start(Kind::field);
    if (parser.at(".") && parser.at("=", 2)) {
      parser.take();
      field.text = field_name(parser);
      parser.take();
    }
    field.parts.push_back(parse_expression(parser));
    return parser.finish(std::move(field));
  });
  return parser.finish(std::move(node));
}

/// `|i, j|{4, 5} -> a[i, j]`
Node parse_tensor_access(Parser& parser) {
  Node node = parser.start(Kind::tensor_access);
  node.parts.emplace_back();
  parser.expect("|");
  parser.list(node, "|", [&] {
    Node variable = parser.start(Kind::field);
    variable.text = parser.expect_name("the name of an index").text;
    return variable;
  });
  Node lengths = parser.start(Kind::initializer);
  parser.expect("{");
  read_expressions(parser, lengths, "}");
  if (lengths.parts.empty() || lengths.parts.size() != node.parts.size() - 1)
    fail(Code{"csl-syntax"}, parser.finish(lengths).span, "each index needs one length");
  for (std::size_t i = 1; Node & length : lengths.parts) {
    node.parts[i].height = length.height + 1;
    node.parts[i++].parts.push_back(std::move(length));
  }
  parser.expect("->");
  node.parts[0] = parse_type(parser);
  if (node[0].kind != Kind::index)
    fail(Code{"csl-syntax"}, node[0].span, "expected an element of an array, such as `a[i]`");
  return parser.finish(std::move(node));
}

Node parse_record_type(Parser& parser) {
  Node node = parser.start(Kind::record_type);
  if (parser.accept("packed")) node.flags |= Node::is_packed;
  parser.accept("extern");
  if (parser.accept("union")) {
    node.flags |= Node::is_union;
  } else {
    parser.expect("struct");
  }
  parser.expect("{");
  parser.list(node, "}", [&] {
    Node field = parser.start(Kind::field);
    field.text = field_name(parser);
    parser.expect(":");
    field.parts.push_back(parse_expression(parser));
    return parser.finish(std::move(field));
  });
  return parser.finish(std::move(node));
}

Node parse_enum_type(Parser& parser) {
  Node node = parser.start(Kind::enum_type);
  parser.expect("enum");
  node.parts.emplace_back();
  if (parser.accept("(")) {
    node.parts[0] = parse_expression(parser);
    parser.expect(")");
  }
  parser.expect("{");
  parser.list(node, "}", [&] {
    Node member = parser.start(Kind::field);
    member.text = field_name(parser);
    member.parts.push_back(parser.accept("=") ? parse_expression(parser) : Node{});
    return parser.finish(std::move(member));
  });
  return parser.finish(std::move(node));
}

Node parse_function_type(Parser& parser) {
  Node node = parser.start(Kind::function_type);
  if (parser.take().is("task")) node.flags |= Node::is_task;
  node.parts.emplace_back();
  parser.expect("(");
  parser.list(node, ")", [&] { return parse_parameter(parser); });
  node.parts[0] = parse_type(parser);
  return parser.finish(std::move(node));
}

Node parse_word(Parser& parser, Kind kind) {
  const Token& token = parser.take();
  Node node{.kind = kind,
            .span = token.span,
            .text = token.text,
            .integer = token.integer,
            .real = token.real};
  if (kind != Kind::builtin) return node;
  parser.has_import |= node.text == "@import_module";
  parser.expect("(");
  read_expressions(parser, node, ")");
  return parser.finish(std::move(node));
}

Node parse_primary(Parser& parser) {
  if (at_control(parser)) return parse_control(parser);
  switch (parser.peek().kind) {
    case Token::Kind::integer: return parse_word(parser, Kind::integer);
    case Token::Kind::real: return parse_word(parser, Kind::real);
    case Token::Kind::string: return parse_word(parser, Kind::string);
    case Token::Kind::name: return parse_word(parser, Kind::name);
    case Token::Kind::builtin: return parse_word(parser, Kind::builtin);
    default: break;
  }
  if (parser.accept("(")) {
    Node inner = parse_expression(parser);
    parser.expect(")");
    return inner;
  }
  if (parser.at(".")) {
    Node node = parser.start(parser.at("{", 1) ? Kind::initializer : Kind::enum_literal);
    parser.take();
    node.parts.emplace_back();
    if (node.kind == Kind::initializer) return parse_initializer(parser, std::move(node));
    node.text = field_name(parser);
    return parser.finish(std::move(node));
  }
  if (parser.at("|")) return parse_tensor_access(parser);
  if (parser.at("enum")) return parse_enum_type(parser);
  if (parser.at("fn") || parser.at("task")) return parse_function_type(parser);
  if (parser.at("struct") || parser.at("union") || parser.at("packed") || parser.at("extern"))
    return parse_record_type(parser);
  if (parser.at("asm"))
    fail(Code{"csl-unsupported"}, parser.peek().span, "inline assembly is not supported");
  parser.expected("an expression");
}

Node parse_suffixes(Parser& parser, Node node) {
  for (;; node = parser.finish(std::move(node))) {
    if (parser.accept("(")) {
      node = around(Kind::call, std::move(node));
      read_expressions(parser, node, ")");
    } else if (parser.accept("[")) {
      node = around(Kind::index, std::move(node));
      if (parser.at("]")) parser.expected("an index");
      read_expressions(parser, node, "]");
    } else if (parser.accept(".*")) {
      node = around(Kind::dereference, std::move(node));
    } else if (parser.at(".") && !parser.at("{", 1)) {
      parser.take();
      node = around(Kind::member, std::move(node));
      node.text = field_name(parser);
    } else {
      return node;
    }
  }
}

/// The variable that `&a.b[i]` takes an address within.
const Node& root_of(const Node& place) {
  const bool is_field =
      place.kind == Kind::builtin && place.text == "@field" && !place.parts.empty();
  return is_field || place.kind == Kind::member || place.kind == Kind::index ? root_of(place[0])
                                                                             : place;
}

Node parse_unary(Parser& parser) {
  constexpr std::array<std::pair<std::string_view, Sign>, 4> prefixes{{{"-", Sign::negate},
                                                                       {"~", Sign::complement},
                                                                       {"!", Sign::logical_not},
                                                                       {"&", Sign::address_of}}};
  Node node = parser.start(Kind::unary);
  for (const auto& [text, sign] : prefixes) {
    if (!parser.accept(text)) continue;
    const Parser::Nested nested(parser);
    node.sign = sign;
    node.parts.push_back(parse_unary(parser));
    if (sign == Sign::address_of) parser.addressed.insert(root_of(node[0]).text);
    return parser.finish(std::move(node));
  }
  if (at_control(parser)) return parse_control(parser);
  node = parse_type(parser);
  if (!parser.at("{")) return node;
  return parse_suffixes(parser,
                        parse_initializer(parser, around(Kind::initializer, std::move(node))));
}

Node parse_binary(Parser& parser, int least_strength) {
  Node node = parse_unary(parser);
  for (;;) {
    const Infix* infix = find_infix(parser.peek().text);
    if (infix == nullptr || !parser.at(infix->text) || infix->strength < least_strength)
      return node;
    node = around(Kind::binary, std::move(node));
    node.text = parser.take().text;
    node.sign = infix->sign;
    node.parts.push_back(parse_binary(parser, infix->strength + 1));
    node = parser.finish(std::move(node));
  }
}

}  // namespace

Node parse_expression(Parser& parser) { return parse_binary(parser, 0); }

Node parse_type(Parser& parser) {
  const Parser::Nested nested(parser);
  Node node = parser.start(Kind::pointer_type);
  node.parts.emplace_back();
  if (parser.at("[") && parser.at("*", 1) && parser.at("]", 2)) {
    for (const char* sign : {"[", "*", "]"}) parser.expect(sign);
    node.flags |= Node::is_many;
  } else if (parser.accept("[")) {
    node.kind = Kind::array_type;
    if (parser.at("]")) parser.expected("the length of the array");
    read_expressions(parser, node, "]");
  } else if (!parser.accept("*")) {
    return parse_suffixes(parser, parse_primary(parser));
  }
  if (node.kind == Kind::pointer_type && parser.accept("const")) node.flags |= Node::is_const;
  node.parts[0] = parse_type(parser);
  return parser.finish(std::move(node));
}

Node parse_parameter(Parser& parser) {
  Node node = parser.start(Kind::parameter);
  if (parser.accept("comptime")) node.flags |= Node::is_comptime;
  if (parser.at_name() && parser.at(":", 1)) {
    node.text = parser.take().text;
    parser.take();
  }
  node.parts.push_back(parse_expression(parser));
  return parser.finish(std::move(node));
}

Node parse_action(Parser& parser) {
  if (at_control(parser)) return parse_control(parser);
  Node node = parse_expression(parser);
  const std::string& text = parser.peek().text;
  if (parser.peek().kind != Token::Kind::sign || !text.ends_with('=')) return node;
  node = around(Kind::assignment, std::move(node));
  node.text = text.substr(0, text.size() - 1);
  if (const Infix* infix = find_infix(node.text)) node.sign = infix->sign;
  parser.take();
  node.parts.push_back(parse_expression(parser));
  return parser.finish(std::move(node));
}

}  // namespace weft::csl
