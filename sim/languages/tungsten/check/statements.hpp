// Blocks, conditions, loops, threads and jumps.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class StatementChecker {
 public:
  StatementChecker(Surroundings& around, Usage& usage, TreeBuilder& builder, Scopes& scopes,
                   PlaceChecker& places, ExpressionChecker& expressions,
                   DeclarationChecker& declarations, CallExpander& calls, ActionChecker& actions,
                   SumChecker& sums)
      : around_(around),
        usage_(usage),
        builder_(builder),
        scopes_(scopes),
        places_(places),
        expressions_(expressions),
        declarations_(declarations),
        calls_(calls),
        actions_(actions),
        sums_(sums) {}

  StmtPtr check_scoped(const ast::Stmt& statement);
  void check_statement(const ast::Stmt& statement, Statements& out);
  void name_ranges(const ast::Stmt& let);
  StmtPtr check_loop_body(const ast::Stmt& body, Summing* summing = nullptr);
  void set_bounds(Stmt& loop, const NamedRange& bounds);

 private:
  StmtPtr check_branch(const ast::Stmt& statement);
  StmtPtr check_repeat(const ast::Stmt& statement);
  StmtPtr check_parallel(const ast::Stmt& statement);
  StmtPtr check_dispatch(const ast::Stmt& statement);
  StmtPtr check_jump(const ast::Stmt& statement);
  StmtPtr check_loop(const ast::Stmt& statement);
  void open_range(const ast::Range& range, Nest& nest);

  Surroundings& around_;
  Usage& usage_;
  TreeBuilder& builder_;
  Scopes& scopes_;
  PlaceChecker& places_;
  ExpressionChecker& expressions_;
  DeclarationChecker& declarations_;
  CallExpander& calls_;
  ActionChecker& actions_;
  SumChecker& sums_;
};

}  // namespace weft::tungsten
