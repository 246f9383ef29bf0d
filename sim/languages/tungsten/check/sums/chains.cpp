#include "languages/tungsten/check/sums/chains.hpp"

namespace weft::tungsten {
namespace {

/// Of the sums in some code that pass through the accumulator, the first of each sort.
struct AccumulatorUse {
  Span chained;
  Span plain;

  void add(const AccumulatorUse& more) {
    if (!chained) chained = more.chained;
    if (!plain) plain = more.plain;
  }
};

AccumulatorUse accumulator_use(const Stmt& code, const Tree& tree) {
  AccumulatorUse use;
  for_each_statement(code, [&](const Stmt& step) {
    if (step.target && step.target->place.variable == tree.accumulator)
      use.add(step.chains ? AccumulatorUse{.chained = step.span}
                          : AccumulatorUse{.plain = step.span});
  });
  return use;
}

/// For two pieces of code that may run at the same time.
void warn_of_clash(const AccumulatorUse& one, const AccumulatorUse& other, Tree& tree) {
  const AccumulatorUse& chain = one.chained ? one : other;
  const AccumulatorUse& rival = one.chained ? other : one;
  const Span& sum = rival.plain ? rival.plain : rival.chained;
  if (!chain.chained || !sum) return;
  tree.remarks.push_back(
      warning(Code{"shared-accumulator"}, sum,
              "this sum overwrites the accumulator, perhaps while another thread has a chain open")
          .with_note("the chain is here", chain.chained)
          .with_note("a loop that adds with `+=` and no `∑` leaves the accumulator alone"));
}

}  // namespace

void refuse_unchained_sums(const Stmt& statement, const Tree& tree) {
  const Span sum = accumulator_use(statement, tree).plain;
  if (!sum) return;
  throw Error(error(Code{"misplaced-sum"}, sum,
                    "this sum would break a chain, since `dot.state` and `dot.load` do not reach "
                    "into a function; mark the sum itself")
                  .with_note("it is called among chained sums here", statement.span));
}

void warn_of_shared_accumulator(Tree& tree) {
  if (tree.accumulator == nullptr) return;
  const auto compare_threads = [&](const Stmt& outer) {
    AccumulatorUse running;
    for (const StmtPtr& inner : outer.body) {
      const bool starts = outer.kind == Stmt::Kind::parallel || inner->kind == Stmt::Kind::spawn;
      if (!starts && !running.chained && !running.plain) continue;
      const AccumulatorUse use = accumulator_use(*inner, tree);
      warn_of_clash(running, use, tree);
      if (starts) running.add(use);
    }
  };
  for_each_statement(*tree.main, compare_threads);
  if (!tree.teardown) return;
  for_each_statement(*tree.teardown, compare_threads);
  warn_of_clash(accumulator_use(*tree.main, tree), accumulator_use(*tree.teardown, tree), tree);
}

}  // namespace weft::tungsten
