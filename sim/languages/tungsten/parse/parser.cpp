#include "languages/tungsten/parse/parser.hpp"

#include <fmt/core.h>

namespace weft::tungsten {

ast::Program parse(const Source& source, const SourceSearch& search) {
  ParseState state{.search = search, .program = {.source = source}, .files = {source->name}};
  Parser(source, state).parse_file();
  return std::move(state.program);
}

Parser::Parser(const Source& source, ParseState& state) : state_(state) {
  for (Token& token : lex(source)) {
    if (token.kind == Token::Kind::pragma) {
      note_pragma(token);
    } else {
      tokens_.push_back(std::move(token));
    }
  }
  find_uses_of_sum();
}

void Parser::parse_file() {
  while (peek().kind != Token::Kind::end) {
    ast::StmtPtr statement = parse_statement();
    state_.program.statements.push_back(std::move(statement));
  }
}

bool Parser::at_word(std::size_t ahead) const { return peek(ahead).kind == Token::Kind::word; }

void Parser::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

const Token& Parser::expect_name(std::string_view what) {
  if (!at_word()) expected(what);
  for (const std::string_view reserved : {"if", "else", "while", "forever", "return", "break"}) {
    if (at(reserved)) expected(what);
  }
  return take();
}

void Parser::expected(std::string_view what) const {
  const Token& found = peek();
  const Token& before = tokens_[next_ == 0 ? 0 : next_ - 1];
  // The grammar of a missing feature is unknown, so the parser stumbles just beside its word.
  for (const Token* token : {&before, &found}) {
    if (token->kind == Token::Kind::word) ast::refuse_unsupported(token->text, token->span);
  }
  const bool ended = found.kind == Token::Kind::end;
  const bool unfinished = ended || (what == "`;`" && before.span.line() != found.span.line());
  const std::string instead =
      ended ? "the end of the file" : fmt::format("`{}`", found.span.text());
  fail(Code{"syntax"}, unfinished ? before.span : found.span, "expected {}, but found {}", what,
       instead);
}

Span Parser::since(const Span& start) const { return start.through(previous().span); }

void Parser::note_pragma(const Token& pragma) {
  if (pragma.text.starts_with("teardown"))
    fail(Code{"unsupported"}, pragma.span, "`#pragma teardown` is not supported");
  state_.program.notes.push_back(
      note(Code{"ignored-attribute"}, pragma.span, "`#pragma {}` has no effect", pragma.text));
}

bool Parser::at_attributes(std::size_t ahead) const { return at("[", ahead) && at("[", ahead + 1); }

/// How far ahead the token lies that follows the bracket at `ahead` and all that it encloses.
std::size_t Parser::past_brackets(std::size_t ahead) const {
  int open = 0;
  do {
    if (at("(", ahead) || at("[", ahead) || at("{", ahead)) ++open;
    if (at(")", ahead) || at("]", ahead) || at("}", ahead)) --open;
    ++ahead;
  } while (open > 0 && peek(ahead).kind != Token::Kind::end);
  return ahead;
}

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
  const Token& name = expect_name("an attribute");
  ast::SocketAttributes& socket = attributes.socket;
  if (name.text == "dir" || name.text == "id" || name.text == "iq")
    attributes.for_socket = name.span;
  if (name.text == "scalar") {
    attributes.scalar = true;
  } else if (name.text == "id" && accept("=")) {
    socket.queue = parse_expression();
  } else if (name.text == "iq" && accept("=")) {
    socket.input_queue = parse_expression();
  } else if (name.text == "dir" && accept("=")) {
    const Token& direction = take();
    socket.may_receive = direction.text == "in";
    socket.may_send = direction.text == "out";
    if (!socket.may_receive && !socket.may_send)
      fail(Code{"bad-attribute"}, direction.span, "`dir` is either `in` or `out`");
  } else {
    ast::refuse_unsupported(name.text, name.span);
    while (!at(",") && !at("]") && peek().kind != Token::Kind::end) next_ += past_brackets(0);
    state_.program.notes.push_back(
        note(Code{"ignored-attribute"}, name.span, "attribute `{}` has no effect", name.text));
  }
}

/// An import's statements go to file level, wherever the `import` stands.
void Parser::parse_import() {
  expect("import");
  do {
    const Token& name = peek().kind == Token::Kind::string ? take() : expect_name("a file's name");
    if (name.text == "arch_hdr") {
      state_.program.imports_arch_header = true;
      continue;
    }
    const std::string file = name.text.ends_with(".w") ? name.text : name.text + ".w";
    const Source source = state_.search.find(file, name.span);
    if (state_.files.insert(source->name).second) Parser(source, state_).parse_file();
  } while (accept(","));
  expect(";");
}

}  // namespace weft::tungsten
