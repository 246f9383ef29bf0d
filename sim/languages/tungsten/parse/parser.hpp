// A recursive-descent parser. Most words are special only where the tokens round them say so.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "languages/link/reading.hpp"
#include "languages/tungsten/lex/lexer.hpp"
#include "languages/tungsten/limits.hpp"
#include "languages/tungsten/parse/ast.hpp"
#include "sources/sources.hpp"

namespace weft::tungsten {

/// Throws Error.
ast::Program parse(const Source& source, const SourceSearch& search);

/// What the parsers of a kernel and of its imports share.
struct ParseState {
  const SourceSearch& search;
  ast::Program program;
  std::set<std::string> files;
  std::set<std::string> aliases;  ///< Names made by `typedef`.
  /// Those and the tags of records, also further down. A word among them is no keyword.
  std::set<std::string> type_names;
  std::set<std::string> params;
  std::set<std::string> sockets;
  bool defines_sum = false;   ///< A function is named `sum`, so `sum(` calls it.
  bool declares_sum = false;  ///< A variable is, so `sum -` subtracts from it.
  int depth = 0;
};

/// Parses one file.
class Parser : linking::TokenCursor<Token> {
 public:
  Parser(const Source& source, ParseState& state);
  void parse_file();

 private:
  struct Attributes {
    ast::SocketAttributes socket;
    Span for_socket;  ///< An attribute that only a socket takes, if there is one.
    bool scalar = false;
  };

  /// An attribute or pragma that is switched on or off, such as `dot.state`.
  struct Setting {
    std::string name;
    std::string value;
    Span span;
  };
  /// What settings say of the statement that is being parsed, wherever in it they stand.
  struct Marks {
    ast::Chain chain;  ///< Statements within it inherit this.
    int sums_before = 0;
    Span chained;
    Span teardown;
  };

  // parser.cpp: tokens and imports.
  bool at_word(std::size_t ahead = 0) const;
  void expect(std::string_view text);
  const Token& expect_name(std::string_view what);
  [[noreturn]] void expected(std::string_view what) const;
  Span since(const Span& start) const;
  std::size_t past_brackets(std::size_t ahead) const;
  void parse_import();

  // attributes.cpp
  void read_pragma(const Token& pragma);
  void apply_pragmas();
  void apply(const Setting& setting);
  ast::StmtPtr marked(ast::Stmt statement) const;
  bool at_attributes(std::size_t ahead = 0) const;
  void parse_attributes(Attributes& attributes);
  void parse_attribute(Attributes& attributes);
  void parse_socket_attribute(const std::string& name, ast::SocketAttributes& socket);

  // statements.cpp
  ast::StmtPtr parse_statement();
  ast::Stmt parse_bare_statement();
  std::vector<ast::StmtPtr> parse_braced_statements();
  ast::ExprPtr parse_condition();
  ast::Stmt parse_if();
  ast::Stmt parse_return();
  ast::Stmt parse_dispatch();
  ast::Stmt parse_let();
  bool at_loop() const;
  void parse_loop_head(std::vector<ast::Range>& ranges);
  ast::Stmt parse_loop();
  bool at_reset() const;
  ast::Stmt parse_reset();
  bool at_typed_send() const;
  ast::ExprPtr parse_typed_send();
  ast::Stmt parse_simple_statement();
  bool at_bounds(std::size_t ahead) const;
  void parse_bounds(ast::Range& range);

  // habits.cpp
  void refuse_foreign_statement() const;
  void refuse_pointer() const;
  void refuse_step_word() const;

  // declarations.cpp
  void find_type_names();
  std::optional<Role> role_at() const;
  bool at_declaration() const;
  bool at_specifier() const;
  bool at_function() const;
  ast::Declaration parse_declaration(Attributes attributes);
  ast::Declaration parse_specifiers(Attributes& attributes);
  ast::TypeName parse_record();
  ast::Declarator parse_declarator(Role role, Attributes attributes);
  ast::ExprPtr parse_dimension();
  void publish(const ast::Declaration& declaration);
  std::vector<ast::Declaration> parse_parameters();
  ast::Stmt parse_function();

  // expressions.cpp
  std::optional<std::string> accept_assignment_sign();
  ast::ExprPtr finish_assignment(ast::ExprPtr target);
  ast::ExprPtr assignment(const std::string& op, ast::ExprPtr target, ast::ExprPtr value);
  void note_assigned(const ast::Expr& target);
  ast::ExprPtr parse_expression();
  ast::ExprPtr parse_binary(int lowest);
  bool at_tight_arrow() const;
  bool at_sum_word(std::size_t ahead) const;
  void find_uses_of_sum();
  bool at_sum() const;
  bool at_type(std::size_t ahead) const;
  bool at_cast() const;
  ast::ExprPtr parse_unary();
  ast::ExprPtr parse_postfix();
  ast::ExprPtr parse_suffix(const ast::ExprPtr& base);
  ast::ExprPtr parse_primary();
  std::vector<ast::ExprPtr> parse_list(std::string_view closer);
  ast::ExprPtr node(AstExpr kind, const Span& start, std::string text,
                    std::vector<ast::ExprPtr> operands = {}) const;

  ParseState& state_;
  std::set<std::string> assigned_;  ///< In the function that is being parsed.
  std::multimap<std::size_t, Setting>
      pragmas_;  ///< By the token that follows, until it is reached.
  Marks marks_;
  int sums_ = 0;  ///< So far.
};

}  // namespace weft::tungsten
