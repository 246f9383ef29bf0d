#include "languages/paint/parse/parser.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "languages/paint/limits.hpp"

namespace weft::paint {
namespace {

using Kind = Expr::Kind;
using Exprs = std::vector<const Expr*>;

struct Infix {
  std::string_view spelling;
  int precedence = 0;  ///< Higher binds tighter.
  Kind kind = Kind::binary;
  Operator op = Operator::add;
};

constexpr int comparison_precedence = 3;
constexpr std::array<Infix, 21> infixes{{
    {"||", 1, Kind::logical_or},
    {"or", 1, Kind::logical_or},
    {"&&", 2, Kind::logical_and},
    {"and", 2, Kind::logical_and},
    {"==", comparison_precedence, Kind::binary, Operator::equal},
    {"!=", comparison_precedence, Kind::binary, Operator::not_equal},
    {"<", comparison_precedence, Kind::binary, Operator::less},
    {"<=", comparison_precedence, Kind::binary, Operator::less_equal},
    {">", comparison_precedence, Kind::binary, Operator::greater},
    {">=", comparison_precedence, Kind::binary, Operator::greater_equal},
    {"|", 4, Kind::binary, Operator::bit_or},
    {"^", 5, Kind::binary, Operator::bit_xor},
    {"&", 6, Kind::binary, Operator::bit_and},
    {"<<", 7, Kind::binary, Operator::shift_left},
    {">>", 7, Kind::binary, Operator::shift_right},
    {"+", 8, Kind::binary, Operator::add},
    {"-", 8, Kind::binary, Operator::subtract},
    {"*", 9, Kind::binary, Operator::multiply},
    {"/", 9, Kind::binary, Operator::divide},
    {"//", 9, Kind::binary, Operator::floor_divide},
    {"%", 9, Kind::binary, Operator::modulo},
}};

bool is_reserved(const Token& token) {
  return token.is("let") || token.is("define") || token.is("if") || token.is("else");
}

using Words = std::set<std::string>;

/// The keywords, and the words of routes, that a file takes for names of its own, by binding them.
Words rebound_keywords(std::span<const Token> tokens) {
  Words words;
  bool in_heading = false;  // Of a function.
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    in_heading = token.is("define") || (in_heading && !token.is(")"));
    const bool is_keyword = token.is("and") || token.is("or") || token.is("not") || token.is("for");
    if (!is_keyword && !(token.is_identifier() && is_route_word(token.text))) continue;
    const bool is_declared = at > 0 && (tokens[at - 1].is("param") || tokens[at - 1].is("for"));
    if (in_heading || is_declared || tokens[at + 1].is("=")) words.insert(token.text);
  }
  return words;
}

/// What the parsers of all the files share.
struct ParseState {
  const SourceSearch& search;
  const Words& given;
  Program program;
  std::map<std::string, Words> files;  ///< Those met so far, each with its rebound keywords.
  std::map<Spelling, Span> defined;
  int include_depth = 0;
  int nesting = 0;
};

class Parser {
 public:
  Parser(const Source& source, ParseState& state)
      : tokens_(source),
        state_(state),
        rebound_(state.files[source->name] = rebound_keywords(tokens_.all())) {}

  void parse_file(Exprs& statements) {
    while (tokens_.peek().kind != Token::Kind::end) parse_statement(statements);
  }

 private:
  Span since(const Token& first) const { return first.span.through(tokens_.previous().span); }
  Spelling spelling(const Token& token) { return state_.program.spellings.intern(token.text); }

  const Expr* add(Expr expr) {
    expr.index = state_.program.expressions.size();
    return &state_.program.expressions.emplace_back(std::move(expr));
  }
  const Expr* add(Kind kind, const Token& first, Exprs operands, Spelling word = 0) {
    return add({.kind = kind, .word = word, .operands = std::move(operands), .span = since(first)});
  }

  const Token& identifier(std::string_view wanted) {
    if (!tokens_.peek().is_identifier()) tokens_.unexpected(wanted);
    return tokens_.take();
  }

  const Token& new_name(std::string_view wanted) {
    const Token& name = identifier(wanted);
    if (is_reserved(name))
      fail(Code{"layout-syntax"}, name.span, "`{}` is a keyword, and cannot be a name", name.text);
    return name;
  }

  /// Whether the next token is this sign, or this word as a keyword and not as a name.
  bool at_operator(std::string_view spelling) const {
    const Token& token = tokens_.peek();
    if (!token.is(spelling)) return false;
    return !token.is_identifier() || !(rebound_.contains(token.text) || tokens_.at(":", 1));
  }

  bool at_loop() const {
    return at_operator("for") || (tokens_.at("for") && tokens_.at("in", 2) && tokens_.at("[", 3));
  }

  /// Runs `parse` one level deeper.
  template <class Parse>
  const Expr* nested(Parse parse) {
    if (++state_.nesting > max_nesting) {
      fail(Code{"layout-nesting"}, tokens_.peek().span,
           "this is nested more than {} deep; name its parts with `let`", max_nesting);
    }
    const Expr* const expr = parse();
    --state_.nesting;
    return expr;
  }

  // Statements

  void parse_statement(Exprs& statements) {
    if (tokens_.accept(";")) return;
    const Token& first = tokens_.peek();
    const Token& second = tokens_.peek(1);
    if (first.is("include") && (second.kind == Token::Kind::quoted || tokens_.at(".", 2))) {
      parse_include(statements);
    } else if (first.is("define") && second.is_identifier()) {
      parse_function();
    } else if (first.is("param") && second.is_identifier()) {
      parse_declarations(Kind::param, statements);
    } else if (first.is("let")) {
      parse_declarations(Kind::let, statements);
    } else {
      statements.push_back(parse_assignment());
    }
  }

  void parse_include(Exprs& statements) {
    const Token& keyword = tokens_.take();
    if (tokens_.peek().kind != Token::Kind::quoted) tokens_.unexpected("a file's name in quotes");
    std::string file = tokens_.take().text;
    if (!std::filesystem::path{file}.has_extension()) file += ".paint";
    const Source source = state_.search.find(file, since(keyword));
    if (!state_.files.contains(source->name)) {
      if (++state_.include_depth > max_include_depth) {
        fail(Code{"include-depth"}, since(keyword), "includes are nested more than {} deep",
             max_include_depth);
      }
      Parser{source, state_}.parse_file(statements);
      --state_.include_depth;
    }
    for (const std::string& word : state_.files[source->name]) rebound_.insert(word);
  }

  void parse_function() {
    tokens_.take();
    const Token& name = new_name("a name");
    Function function{.name = spelling(name), .span = name.span};
    if (const auto [first, is_new] = state_.defined.emplace(function.name, name.span); !is_new) {
      throw Error{error(Code{"defined-twice"}, name.span, "second definition of the function `{}`",
                        name.text)
                      .with_note("the first is here", first->second)};
    }
    const Token& opening = tokens_.expect("(");
    std::set<Spelling> seen;
    while (!tokens_.accept_closing(")", opening)) {
      const Token& parameter = new_name("a parameter's name or `)`");
      function.parameters.push_back(spelling(parameter));
      if (!seen.insert(spelling(parameter)).second) {
        fail(Code{"defined-twice"}, parameter.span, "`{}` has two parameters called `{}`",
             name.text, parameter.text);
      }
      tokens_.accept(",");
    }
    function.body = nested([&] { return parse_block(); });
    state_.program.functions.push_back(std::move(function));
  }

  void parse_declarations(Kind kind, Exprs& statements) {
    const Token& keyword = tokens_.take();
    for (bool more = true; more; more = tokens_.accept(",")) {
      const Token& name = new_name("a name");
      Exprs value;
      if (kind == Kind::let || tokens_.at("=")) {
        tokens_.expect("=");
        value.push_back(parse_expression());
      }
      statements.push_back(add(kind, keyword, std::move(value), spelling(name)));
    }
  }

  const Expr* parse_assignment() {
    if (!tokens_.peek().is_identifier() || !tokens_.at("=", 1)) {
      const Expr* const expr = parse_expression();
      if (expr->kind == Kind::item && tokens_.at("=")) {
        fail(Code{"layout-syntax"}, expr->span,
             "an item of a list cannot be assigned; build a new list with `append` or `+`");
      }
      return expr;
    }
    const Token& name = tokens_.take();
    tokens_.take();
    return add(Kind::assign, name, {parse_expression()}, spelling(name));
  }

  const Expr* parse_block() {
    const Token& opening = tokens_.expect("{");
    Exprs statements;
    while (!tokens_.accept_closing("}", opening)) parse_statement(statements);
    return add(Kind::block, opening, std::move(statements));
  }

  // Expressions

  /// `r : f(a) : g(b)`. Each step assigns to `r`, if that is a variable.
  const Expr* parse_expression() {
    const Expr* const subject = parse_infix();
    const Expr* result = subject;
    while (tokens_.accept(":")) {
      const Token& function = identifier("a call after `:`");
      Expr call = parse_call(function, {result});
      const Span whole = subject->span.through(call.span);
      const std::string_view lead = whole.text().substr(0, call.span.offset - whole.offset);
      if (result == subject && lead.find('\n') == std::string_view::npos) call.span = whole;
      result = add(std::move(call));
      if (subject->kind == Kind::variable)
        result = add(Kind::assign, function, {result}, subject->word);
    }
    return result;
  }

  const Expr* parse_infix(int precedence = 1) {
    const Token& first = tokens_.peek();
    const Expr* left = nested([&] { return parse_prefix(); });
    for (bool compared = false;;) {
      const auto* const infix = std::ranges::find_if(
          infixes, [&](const Infix& candidate) { return at_operator(candidate.spelling); });
      if (infix == infixes.end() || infix->precedence < precedence) return left;
      if (infix->precedence == comparison_precedence && std::exchange(compared, true))
        tokens_.unexpected("`&&` between two comparisons");
      tokens_.take();
      const Expr* const right = parse_infix(infix->precedence + 1);
      left = add({infix->kind, infix->op, 0, {left, right}, {}, nullptr, since(first)});
    }
  }

  const Expr* parse_prefix() {
    const Token& first = tokens_.peek();
    const auto operand = [&] { return nested([&] { return parse_prefix(); }); };
    if (tokens_.accept("!")) return add(Kind::logical_not, first, {operand()});
    if (at_operator("not")) {
      tokens_.take();
      return add(Kind::logical_not, first, {parse_infix(comparison_precedence)});
    }
    if (!tokens_.accept("-") && !tokens_.accept("+") && !tokens_.accept("~")) return parse_items();
    const Expr* const left =
        add({.number = std::int64_t{first.is("~") ? -1 : 0}, .span = first.span});
    const Operator op = first.is("~")   ? Operator::bit_xor
                        : first.is("-") ? Operator::subtract
                                        : Operator::add;
    return add(
        {.kind = Kind::binary, .op = op, .operands = {left, operand()}, .span = since(first)});
  }

  /// Whether a `[` right after a value picks an item of it. If it starts bindings or a route, it is
  /// the next argument.
  bool at_index() const {
    if (!tokens_.at("[") || tokens_.peek().spaced || tokens_.at("]", 1)) return false;
    const std::string& word = tokens_.peek(1).text;
    const bool is_variable =
        tokens_.at("]", 2) && (rebound_.contains(word) || state_.given.contains(word));
    return is_variable || classify_brackets(tokens_) == Brackets::list;
  }

  const Expr* parse_items() {
    const Token& first = tokens_.peek();
    const Expr* value = parse_primary();
    while (at_index()) {
      const Token& opening = tokens_.take();
      const Expr* const index = parse_infix();
      if (!tokens_.accept_closing("]", opening))
        tokens_.unexpected(
            "`]` after the index (a list that is an argument needs a space before it)");
      value = add(Kind::item, first, {value, index});
    }
    return value;
  }

  const Expr* parse_primary() {
    const Token& first = tokens_.peek();
    if (first.kind == Token::Kind::number) return parse_literal();
    if (first.is("(")) return parse_parenthesised();
    if (first.is("{")) return parse_block();
    if (first.is("[")) return parse_brackets();
    if (tokens_.accept("@")) {
      const Token& name = identifier("the name of a hole after `@`");
      return add(Kind::hole, first, {}, spelling(name));
    }
    if (first.is("if")) return parse_choice();
    if (at_loop()) return parse_loop();
    if (is_reserved(first) || !(first.is_identifier() || first.kind == Token::Kind::quoted))
      tokens_.unexpected("a value");
    tokens_.take();
    if (!first.is_identifier()) return add(Kind::quoted, first, {}, spelling(first));
    if (tokens_.at("(") && !tokens_.peek().spaced) return add(parse_call(first, {}));
    return add(Kind::variable, first, {}, spelling(first));
  }

  const Expr* parse_literal() {
    const Token& token = tokens_.take();
    const std::optional<Number> number = parse_number(token.text, token.span);
    if (!number) fail(Code{"layout-syntax"}, token.span, "`{}` is not a number", token.text);
    return add({.number = *number, .span = token.span});
  }

  const Expr* parse_parenthesised() {
    const Token& opening = tokens_.take();
    const Expr* const inner = parse_expression();
    if (tokens_.at("=")) tokens_.unexpected("`==` to compare");
    if (!tokens_.accept_closing(")", opening))
      tokens_.unexpected("`)` (a call has its `(` right after the name)");
    return inner;
  }

  Expr parse_call(const Token& function, Exprs arguments) {
    try {
      const Token& opening = tokens_.expect("(");
      while (!tokens_.accept_closing(")", opening)) {
        arguments.push_back(parse_expression());
        tokens_.accept(",");
      }
    } catch (const Error&) {
      // A feature that Weft lacks may have a notation of its own.
      if (!state_.defined.contains(spelling(function)))
        refuse_unsupported(function.text, function.span);
      throw;
    }
    return {.kind = Kind::call,
            .word = spelling(function),
            .operands = std::move(arguments),
            .span = since(function)};
  }

  const Expr* parse_brackets() {
    const Brackets brackets = classify_brackets(tokens_);
    const Token& opening = tokens_.take();
    if (brackets == Brackets::bindings) return parse_bindings(opening);
    if (brackets == Brackets::route) {
      const RoutePattern& route = state_.program.routes.emplace_back(parse_route(tokens_));
      return add({.kind = Kind::route, .route = &route, .span = since(opening)});
    }
    Exprs items;
    while (!tokens_.accept_closing("]", opening)) {
      if (tokens_.at(")"))
        tokens_.unexpected("`]` (outside a `for`, write a range as `range(lo hi)`)");
      items.push_back(parse_infix());
      tokens_.accept(",");
    }
    return add(Kind::list, opening, std::move(items));
  }

  const Expr* parse_bindings(const Token& opening) {
    Exprs bindings;
    std::map<Spelling, std::string_view> seen;
    while (!tokens_.accept_closing("]", opening)) {
      const Expr* const binding = parse_binding();
      const std::string_view value = binding->operands.front()->span.text();
      const auto [earlier, is_new] = seen.emplace(binding->word, value);
      if (is_new) bindings.push_back(binding);
      if (earlier->second != value) {
        fail(Code{"defined-twice"}, binding->span, "`{}` is already bound to `{}`",
             state_.program.spellings[binding->word], earlier->second);
      }
      if (!tokens_.accept(",")) tokens_.accept(";");
    }
    return add(Kind::bindings, opening, std::move(bindings));
  }

  const Expr* parse_binding() {
    const bool is_quoted = tokens_.peek().kind == Token::Kind::quoted;
    const Token& name = is_quoted ? tokens_.take() : identifier("`name:value` or `]`");
    tokens_.expect(":");
    return add(Kind::binding, name, {parse_infix()}, spelling(name));
  }

  /// A block ends at its brace, so a `: f(a)` after it applies to the whole `if` or `for`.
  const Expr* parse_body() {
    if (!tokens_.at("{")) return parse_assignment();
    return nested([&] { return parse_block(); });
  }

  const Expr* parse_choice() {
    const Token& keyword = tokens_.take();
    Exprs operands{tokens_.at("(") ? parse_parenthesised() : parse_infix()};
    operands.push_back(parse_body());
    if (tokens_.accept("else")) operands.push_back(parse_body());
    return add(Kind::choice, keyword, std::move(operands));
  }

  const Expr* parse_loop() {
    const Token& keyword = tokens_.take();
    const Token& index = new_name("the name of the loop's index");
    tokens_.expect("in");
    const Brackets brackets = tokens_.at("[") ? classify_brackets(tokens_) : Brackets::list;
    if (brackets == Brackets::list) {
      const Expr* const list = parse_infix();
      return add(Kind::each, keyword, {list, parse_body()}, spelling(index));
    }
    tokens_.take();
    const Expr* const low = parse_infix();
    tokens_.accept(",");
    const Expr* const high = parse_infix();
    if (!tokens_.accept(")")) tokens_.unexpected("`)` to end the range");
    return add(Kind::loop, keyword, {low, high, parse_body()}, spelling(index));
  }

  Tokens tokens_;
  ParseState& state_;
  Words& rebound_;  ///< By this file, and by those that it has included.
};

}  // namespace

Program parse_layout(const Source& source, const SourceSearch& search,
                     const std::set<std::string>& given) {
  ParseState state{.search = search, .given = given, .program = {.source = source}};
  Parser{source, state}.parse_file(state.program.statements);
  return std::move(state.program);
}

}  // namespace weft::paint
