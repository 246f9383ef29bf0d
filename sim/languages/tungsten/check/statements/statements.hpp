// Blocks, conditions, loops, threads and jumps.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class StatementChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  StmtPtr check_scoped(const ast::Stmt& statement);
  void check_statement(const ast::Stmt& statement, Statements& out);
  void name_ranges(const ast::Stmt& let);
  StmtPtr check_loop_body(const ast::Stmt& body, Summing* summing = nullptr);
  void set_bounds(Stmt& loop, const NamedRange& bounds);
  /// Adds a loop to the nest, and gives the range's name a value, perhaps in a new scope.
  void open_range(const ast::Range& range, Nest& nest);
  /// Gives the named ranges back the values that they had outside the nest.
  static void close_ranges(const Nest& nest);

 private:
  void check_simple(const ast::Stmt& statement, Statements& out);
  StmtPtr check_branch(const ast::Stmt& statement);
  StmtPtr check_repeat(const ast::Stmt& statement);
  StmtPtr check_parallel(const ast::Stmt& statement);
  StmtPtr check_dispatch(const ast::Stmt& statement);
  StmtPtr check_jump(const ast::Stmt& statement);
  StmtPtr check_loop(const ast::Stmt& statement);
};

}  // namespace weft::tungsten
