#include "languages/tungsten/check/sums.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

namespace {

bool holds_sum(const ast::ExprPtr& expression) {
  return expression->kind == AstExpr::sum || std::ranges::any_of(expression->operands, holds_sum);
}

/// Whether it is an assignment, a call or a `return` with a sum somewhere in it.
bool uses_sum(const ast::Stmt& statement) {
  return (statement.kind == AstStmt::expression || statement.kind == AstStmt::leave_function) &&
         statement.value && holds_sum(statement.value);
}

/// Whether it or a statement within it uses a sum, short of any inner loop.
bool reaches_sum(const ast::Stmt& statement) {
  const bool transparent = statement.kind == AstStmt::block || statement.kind == AstStmt::branch ||
                           statement.kind == AstStmt::phase || statement.kind == AstStmt::dispatch;
  return uses_sum(statement) ||
         (transparent && std::ranges::any_of(statement.body, [](const ast::StmtPtr& inner) {
            return reaches_sum(*inner);
          }));
}

bool assigns_sum(const ast::Stmt& statement) {
  return statement.kind == AstStmt::expression && statement.value->kind == AstExpr::assign &&
         statement.value->operands[1]->kind == AstExpr::sum;
}

bool bounds_mention(const Stmt& loop, const Variable* index) {
  return mentions(*loop.value, index) || (loop.high && mentions(*loop.high, index));
}

bool may_overlap(const Variable& a, const Variable& b) {
  if (a.address && b.address && a.host == nullptr && b.host == nullptr)
    return *a.address < *b.address + b.type.words() && *b.address < *a.address + a.type.words();
  return (a.host != nullptr ? a.host : &a) == (b.host != nullptr ? b.host : &b);
}

/// Whether the term may see the target change while the sum is under way.
bool may_read(const Expr& term, const Expr& target) {
  const Variable* written = target.place.variable;
  return term.has_call ||
         (written != nullptr && any_part(term, [&](const Expr& part) {
            return part.place.variable != nullptr && may_overlap(*part.place.variable, *written);
          }));
}

bool intersect(const Variables& few, const Variables& many) {
  return std::ranges::any_of(few,
                             [&](const Variable* variable) { return many.contains(variable); });
}

/// Adds what the statement declares, outside the functions that it calls.
void add_declared(const Stmt& statement, Variables& declared) {
  if (statement.kind == Stmt::Kind::declare) declared.insert(statement.variable);
  for (const StmtPtr& inner : statement.body) add_declared(*inner, declared);
}

/// What one pass of a loop with sums in it does.
struct Pass {
  explicit Pass(const Stmt& body) : mentioned(variables_of(body)) {
    add_declared(body, declared);
    written = declared;
    for_each_statement(body, [&](const Stmt& statement) {
      if (statement.target) written.insert(statement.target->place.variable);
    });
  }

  Variables mentioned;
  Variables declared;
  Variables written;
};

/// A sum spans the innermost loops whose indices are not `used` where its result is. Gives the
/// outermost of them, or the count of loops if there is none.
std::size_t first_summed(const Nest& nest, const Variables& used, const Variables& terms) {
  const Statements& loops = nest.loops;
  std::size_t first = loops.size();
  for (; first > 0; --first) {
    const Variable* index = loops[first - 1]->variable;
    // A loop beyond braces that the sum makes no use of only repeats it.
    const bool repeats = first < loops.size() && nest.braced[first - 1] && !terms.contains(index) &&
                         std::ranges::none_of(loops, [&](const StmtPtr& loop) {
                           return bounds_mention(*loop, index);
                         });
    if (repeats || used.contains(index)) break;
  }
  return first;
}

std::size_t first_summed(const Nest& nest, const Postponed& use, const Pass& pass) {
  Variables terms = variables_of({.body = use.additions});
  for (const StmtPtr& total : use.totals) terms.erase(total->variable);
  for (const Guard& guard : use.guards) terms.merge(variables_of({.value = guard.condition}));
  // What the pass works out for the terms may rest on any index that the pass uses.
  const Variables& sources = intersect(terms, pass.written) ? pass.mentioned : terms;
  const Variables used = variables_of(*use.statement);
  const std::size_t first = first_summed(nest, used, sources);
  const bool uses_local = intersect(used, pass.declared);
  if (first < nest.loops.size() && !uses_local) return first;
  fail(Code{"misplaced-sum"}, use.statement->span,
       "this runs once its sum is complete, so only the sum may use the loop's {}",
       uses_local ? "variables" : "index");
}

/// A condition that varies over the summed loops picks the terms. One that does not also decides
/// whether the statement runs, and is worked out `before` them.
StmtPtr guarded(const Postponed& use, std::span<const StmtPtr> summed, const Pass& pass,
                Statements& before, TreeBuilder& builder) {
  const Span& span = use.statement->span;
  StmtPtr statement = use.statement;
  for (const auto& [condition, holds] : use.guards) {
    const Variables read = variables_of({.value = condition});
    const bool varies = condition->has_effects() || intersect(read, pass.written) ||
                        std::ranges::any_of(summed, [&](const StmtPtr& loop) {
                          return read.contains(loop->variable);
                        });
    if (varies) continue;
    Statements arms{statement, block_of({}, span)};
    if (!holds) std::swap(arms[0], arms[1]);
    statement = branch_of(builder.keep(condition, before), std::move(arms), span);
  }
  return statement;
}

/// Puts the loops round the body. A loop that is known to be empty is dropped.
StmtPtr wrap_in(std::span<const StmtPtr> loops, StmtPtr body) {
  for (std::size_t i = loops.size(); i-- > 0;) {
    Stmt loop = *loops[i];
    const bool empty = loop.high && loop.high->is_constant() && loop.value->is_constant() &&
                       *loop.high->exact <= *loop.value->exact;
    loop.body = {body};
    body = empty ? block_of({}, loop.span) : make(std::move(loop));
  }
  return body;
}

}  // namespace

StmtPtr SumChecker::check_nest_body(const ast::Stmt& body, const Nest& nest) {
  if (assigns_sum(body)) return check_sum(*body.value, nest);
  if (reaches_sum(body)) return check_summing_body(body, nest);
  return wrap_in(nest.loops, statements_.check_loop_body(body));
}

bool SumChecker::postpone_if_summing(const ast::Stmt& statement, Statements& out) {
  if (around_.summing == nullptr || !uses_sum(statement)) return false;
  Summing* summing = std::exchange(around_.summing, nullptr);
  Postponed use{.guards = summing->guards};
  Statements steps;
  if (assigns_sum(statement)) {
    const ast::Expr& sum = *statement.value->operands[1];
    const ExprPtr target = places_.scalar_target(*statement.value->operands[0]);
    const ExprPtr term = expressions_.value_of(*sum.operands[0]);
    const ExprPtr total = add_up(term, common_type(*target, *term), sum.span, use);
    steps.push_back(builder_.update(target, statement.value->text, total, statement.value->span));
  } else {
    around_.postponed = &use;
    statements_.check_statement(statement, steps);
    around_.postponed = nullptr;
  }
  around_.summing = summing;
  use.statement = make({.span = statement.span, .body = std::move(steps)});
  out.insert(out.end(), use.additions.begin(), use.additions.end());
  summing->postponed.push_back(std::move(use));
  return true;
}

ExprPtr SumChecker::sum_value(const ast::Expr& sum) {
  Postponed* use = std::exchange(around_.postponed, nullptr);
  if (use == nullptr) {
    throw Error(error(Code{"misplaced-sum"}, sum.span,
                      "a sum must stand in an assignment inside a loop over a range, as "
                      "in `∀i t = ∑ a[i];`")
                    .with_note("a sum reaches to the end of its brackets, and cannot hold another")
                    .with_note("anywhere else, clear a variable and add to it with `+=`"));
  }
  const ExprPtr term = expressions_.value_of(*sum.operands[0]);
  around_.postponed = use;
  const Type type = common_type(*term, *term);
  return add_up(term, words_of(type) == 1 ? Type::i32 : type, sum.span, *use);
}

/// `t = ∑ e`, alone in its loops. Where that is safe, it accumulates in the target itself.
StmtPtr SumChecker::check_sum(const ast::Expr& assignment, const Nest& nest) {
  const Span& span = assignment.span;
  const ExprPtr target = places_.scalar_target(*assignment.operands[0]);
  ExprPtr term = expressions_.value_of(*assignment.operands[1]->operands[0]);
  const Type type = common_type(*target, *term);
  term = convert(term, type);

  const std::span<const StmtPtr> loops(nest.loops);
  const std::size_t first =
      first_summed(nest, variables_of({.target = target}), variables_of({.value = term}));
  if (first == loops.size()) return check_scattered_sum(target, term, assignment, nest);

  const std::string& sign = assignment.text;
  const bool in_place = target->kind == Expr::Kind::load && target->type == type &&
                        // Where arrays move, any two may come to overlap.
                        (!program_.moves_arrays || target->place.variable->type.is_scalar()) &&
                        !target->has_effects() && !target->place.in_struct &&
                        (sign.empty() || sign == "+") && !may_read(*term, *target);
  Statements steps;
  ExprPtr total = target;
  if (!in_place) {
    Variable& running = builder_.new_variable("", span, {type});
    steps.push_back(declaration_of(running, integer_constant(type, 0, span)));
    total = load(running, span);
  } else if (sign.empty()) {
    steps.push_back(builder_.assign(target, bare_number(0, span), span));
    steps.back()->renames = true;
  }
  steps.push_back(wrap_in(loops.subspan(first), builder_.update(total, "+", term, span)));
  if (!in_place) steps.push_back(builder_.update(target, sign, total, span));
  return wrap_in(loops.first(first), block_of(std::move(steps), span));
}

/// `∀j ∀i y[i] = ∑ …` sums over outer loops: it clears every target, and then accumulates.
StmtPtr SumChecker::check_scattered_sum(const ExprPtr& target, const ExprPtr& term,
                                        const ast::Expr& assignment, const Nest& nest) {
  const Span& span = assignment.span;
  Statements kept;
  Statements summed;
  for (const StmtPtr& loop : nest.loops)
    (mentions(*target, loop->variable) ? kept : summed).push_back(loop);
  if (summed.empty())
    fail(Code{"misplaced-sum"}, span,
         "the target uses every index, so there is nothing to sum over");
  const bool tangled = std::ranges::any_of(kept, [&](const StmtPtr& loop) {
    return !loop->high || loop->value->has_effects() || loop->high->has_effects() ||
           std::ranges::any_of(summed, [&](const StmtPtr& outer) {
             return bounds_mention(*loop, outer->variable);
           });
  });
  if (tangled || target->has_effects() || may_read(*term, *target) ||
      (!assignment.text.empty() && assignment.text != "+")) {
    fail(Code{"misplaced-sum"}, span, "the loops that this sums over must be the innermost ones");
  }
  Statements steps;
  if (assignment.text.empty())
    steps.push_back(wrap_in(kept, builder_.assign(target, bare_number(0, span), span)));
  steps.push_back(wrap_in(nest.loops, builder_.update(target, "+", term, span)));
  return block_of(std::move(steps), span);
}

/// A statement with sums in it leaves only their terms in the loops. The rest runs after them.
StmtPtr SumChecker::check_summing_body(const ast::Stmt& body, const Nest& nest) {
  Summing summing;
  StmtPtr checked = statements_.check_loop_body(body, &summing);
  const Pass pass{*checked};
  std::vector<Statements> before(nest.loops.size());
  std::vector<Statements> after(nest.loops.size());
  for (const Postponed& use : summing.postponed) {
    const std::size_t first = first_summed(nest, use, pass);
    before[first].insert(before[first].end(), use.totals.begin(), use.totals.end());
    after[first].push_back(
        guarded(use, std::span(nest.loops).subspan(first), pass, before[first], builder_));
  }
  for (std::size_t i = nest.loops.size(); i-- > 0;) {
    Statements steps = std::move(before[i]);
    steps.push_back(wrap_in({&nest.loops[i], 1}, checked));
    steps.insert(steps.end(), after[i].begin(), after[i].end());
    checked = block_of(std::move(steps), body.span);
  }
  return checked;
}

/// Adds the term to a total of its own on each pass, and gives that total.
ExprPtr SumChecker::add_up(const ExprPtr& term, Type type, const Span& span, Postponed& use) {
  Variable& total = builder_.new_variable("", span, {type});
  use.totals.push_back(declaration_of(total, integer_constant(type, 0, span)));
  use.additions.push_back(builder_.update(load(total, span), "+", convert(term, type), span));
  return load(total, span);
}

}  // namespace weft::tungsten
