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
      read_pragma(token);
    } else {
      tokens_.push_back(std::move(token));
    }
  }
  find_uses_of_sum();
  find_type_names();
}

void Parser::parse_file() {
  while (peek().kind != Token::Kind::end) {
    ast::StmtPtr statement = parse_statement();
    state_.program.statements.push_back(std::move(statement));
  }
  if (!pragmas_.empty())
    fail(Code{"bad-attribute"}, pragmas_.begin()->second.span,
         "this must stand before a statement");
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
