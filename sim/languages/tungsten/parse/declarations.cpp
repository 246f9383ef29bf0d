// The grammar of declarations and functions.

#include <algorithm>
#include <utility>

#include "languages/tungsten/parse/parser.hpp"

namespace weft::tungsten {

void Parser::find_type_names() {
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if ((at("struct", i) || at("union", i)) && at_word(i + 1))
      state_.type_names.insert(peek(i + 1).text);
    if (!at("typedef", i)) continue;
    for (std::size_t j = i + 1;
         !at(";", j) && !at("typedef", j) && peek(j).kind != Token::Kind::end;
         j = past_brackets(j)) {
      if (at_word(j)) state_.type_names.insert(peek(j).text);
    }
  }
}

std::optional<Role> Parser::role_at() const {
  if (at("const")) return Role::constant;
  if (at("param")) return Role::param;
  if (at("socket")) return Role::socket;
  if (at("fifo")) return Role::fifo;
  if (at("typedef")) return Role::alias;
  if (state_.type_names.contains(peek().text)) return std::nullopt;
  if (at("iterator")) return Role::iterator;
  if (at("stream")) return Role::stream;
  if (at("filter")) return Role::filter;
  return std::nullopt;
}

/// Two words in a row start a declaration, unless the first starts some other statement.
bool Parser::at_declaration() const {
  for (const std::string_view word : {"if", "else", "while", "forever", "return", "break", "forall",
                                      "let", "import", "function", "inline", "parallel"}) {
    if (at(word)) return false;
  }
  if ((at("struct") || at("union")) && at("{", 1)) return true;
  return at_specifier() && !at_bounds(1);
}

/// A word that another follows is a type or a qualifier; the last one is the declared name.
bool Parser::at_specifier() const {
  if (!at_word()) return false;
  std::size_t ahead = 1;
  while (at_attributes(ahead)) ahead = past_brackets(ahead);
  const bool places = (at("address", ahead) || at("bank", ahead)) && at("(", ahead + 1);
  return at_word(ahead) && !places;
}

ast::Declaration Parser::parse_declaration(Attributes attributes) {
  ast::Declaration declaration = parse_specifiers(attributes);
  if (!declaration.type.is_tag || !at(";")) {
    do {
      declaration.declarators.push_back(parse_declarator(declaration.role, attributes));
    } while (accept(","));
  }
  expect(";");
  publish(declaration);
  return declaration;
}

ast::Declaration Parser::parse_specifiers(Attributes& attributes) {
  ast::Declaration declaration;
  while (true) {
    parse_attributes(attributes);
    refuse_pointer();
    const bool typed = declaration.type.given();
    if (!typed && (at("struct") || at("union"))) {
      declaration.type = parse_record();
      continue;
    }
    if (!at_specifier()) return declaration;
    if (!state_.aliases.contains(peek().text)) ast::refuse_unsupported(peek().text, peek().span);
    if (const std::optional<Role> role = role_at()) {
      // `const` may stand beside any other of these words, and then says nothing.
      if (declaration.role > Role::constant && *role > Role::constant) expected("a name");
      declaration.role = std::max(declaration.role, *role);
    } else if (typed) {
      return declaration;
    } else {
      declaration.type = {.name = peek().text, .span = peek().span};
    }
    take();
  }
}

ast::TypeName Parser::parse_record() {
  const Nesting nesting(state_.depth, max_nesting, peek().span);
  ast::Record record{.is_union = at("union")};
  ast::TypeName type{.span = take().span, .is_tag = true};
  if (!at("{")) {
    type.span = peek().span;
    type.name = expect_name("a name or `{`").text;
  }
  if (!accept("{")) return type;
  while (!accept("}")) {
    if (accept(";")) continue;
    if (!at_declaration()) expected("a field or `}`");
    record.fields.push_back(parse_declaration({}));
  }
  type.definition = std::make_shared<ast::Record>(std::move(record));
  return type;
}

ast::Declarator Parser::parse_declarator(Role role, Attributes attributes) {
  const Token& name = expect_name("a name");
  ast::Declarator declarator{.name = name.text, .span = name.span};
  while (true) {
    parse_attributes(attributes);
    if (at("[")) {
      declarator.dimensions.push_back(parse_dimension());
    } else if (!declarator.address && accept("address")) {
      declarator.address = parse_condition();
    } else if (!declarator.bank && accept("bank")) {
      declarator.bank = parse_condition();
    } else if (declarator.initializer) {
      break;
    } else if (const std::optional<std::string> op = accept_assignment_sign()) {
      declarator.initializer_operator = *op;
      while (role == Role::iterator && at_loop()) parse_loop_head(declarator.ranges);
      declarator.initializer = parse_expression();
    } else {
      break;
    }
  }
  if (const Span& span = attributes.for_socket; span && role != Role::socket) {
    state_.program.notes.push_back(note(Code{"ignored-attribute"}, span,
                                        "attribute `{}` has an effect only on a socket",
                                        span.text()));
  }
  declarator.socket = attributes.socket;
  return declarator;
}

/// Nothing refers to a dimension's label, so it is dropped.
ast::ExprPtr Parser::parse_dimension() {
  expect("[");
  if (at_word() && at("=", 1)) next_ += 2;
  ast::ExprPtr size = at("]") ? nullptr : parse_expression();
  expect("]");
  return size;
}

/// Records the names that the layout, or the rest of the grammar, must know.
void Parser::publish(const ast::Declaration& declaration) {
  KernelInterface& interface = state_.program.interface;
  for (const ast::Declarator& declarator : declaration.declarators) {
    const std::string& name = declarator.name;
    if (declaration.role == Role::alias) state_.aliases.insert(name);
    if (declaration.role == Role::param && state_.params.insert(name).second) {
      interface.params.push_back({name, declarator.span, declarator.initializer != nullptr});
    }
    if (declaration.role == Role::socket && state_.sockets.insert(name).second) {
      interface.sockets.push_back({name, declarator.span});
    }
  }
}

std::vector<ast::Declaration> Parser::parse_parameters() {
  expect("(");
  std::vector<ast::Declaration> parameters;
  if (at("void") && at(")", 1)) take();
  while (!at(")")) {
    Attributes attributes;
    ast::Declaration parameter = parse_specifiers(attributes);
    if (!parameter.type.given() && parameter.role == Role::variable) {
      if (parameters.empty()) expected("a parameter's type and name");
      parameter = {.role = parameters.back().role, .type = parameters.back().type};
    }
    if (parameter.role == Role::param || parameter.role >= Role::filter)
      fail(Code{"syntax"}, peek().span,
           "a function's parameter is no `param`, `filter` or `typedef`");
    parameter.declarators.push_back(parse_declarator(parameter.role, attributes));
    const ast::Declarator& declarator = parameter.declarators[0];
    if (declarator.initializer || declarator.address || declarator.bank)
      fail(Code{"syntax"}, declarator.span, "a parameter has no default value, address or bank");
    parameters.push_back(std::move(parameter));
    if (!accept(",")) break;
  }
  expect(")");
  return parameters;
}

bool Parser::at_function() const {
  if (at("main"))
    return at("{", 1) || at_attributes(1) || (at("(", 1) && at("{", past_brackets(1)));
  return (at("function") || at("inline")) && (at_word(1) || at_attributes(1));
}

ast::Stmt Parser::parse_function() {
  auto function = std::make_shared<ast::Function>();
  Attributes ignored;
  while ((at("function") || at("inline")) && !at("(", 1)) {
    function->is_inline |= take().text == "inline";
    parse_attributes(ignored);
  }
  const Token& name = expect_name("the function's name");
  function->name = name.text;
  function->span = name.span;
  if (at("(")) function->parameters = parse_parameters();
  if (accept("->") && !accept("void")) {
    const bool is_tag = accept("struct") || accept("union");
    const Token& type = expect_name("the result's type");
    function->result = {.name = type.text, .span = type.span, .is_tag = is_tag};
  }
  parse_attributes(ignored);
  if (accept(";")) return {};  // A prototype: functions may be used above their definition anyway.
  if (!at("{")) expected("`{`");
  std::set<std::string> outer = std::exchange(assigned_, {});
  function->body = parse_statement();
  function->assigned = std::exchange(assigned_, std::move(outer));
  assigned_.insert(function->assigned.begin(), function->assigned.end());
  return {.kind = AstStmt::function, .function = std::move(function)};
}

}  // namespace weft::tungsten
