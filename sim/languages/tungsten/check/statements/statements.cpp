#include "languages/tungsten/check/statements/statements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/sums/chains.hpp"
#include "languages/tungsten/tree/unwrapped.hpp"

namespace weft::tungsten {

namespace {

const ast::Stmt* without_braces(const ast::Stmt* statement) {
  const auto acts = [](const ast::StmtPtr& inner) {
    return inner->kind != AstStmt::block || !inner->body.empty();
  };
  while (statement->kind == AstStmt::block && std::ranges::count_if(statement->body, acts) == 1) {
    statement = std::ranges::find_if(statement->body, acts)->get();
  }
  return statement;
}

ExprPtr as_bound(const ExprPtr& value) {
  const ExprPtr whole = as_whole_number(true_value(value));
  if (!whole->is_constant()) return convert(whole, Type::i32);
  if (fits(*whole->exact, Type::i32))
    return integer_constant(Type::i32, *whole->exact, whole->span);
  // Unsigned arithmetic means to wrap.
  if (words_of(value->type) == 2 && !value->untyped && whole->type == Type::u32 &&
      fits(whole->held(), Type::i32))
    return cast(whole, Type::i32);
  fail(Code{"bad-size"}, whole->span, "the bound {} does not fit a range's index, an `i32`",
       *whole->exact);
}

bool is_infinity(const Expr& value) {
  return value.is_constant() &&
         as_number(value.type, value.bits) == std::numeric_limits<double>::infinity();
}

}  // namespace

StmtPtr StatementChecker::check_scoped(const ast::Stmt& statement) {
  const auto scope = scopes_.enter();
  Statements out;
  if (statement.kind == AstStmt::block) {
    const Nesting nesting = builder_.descend(statement.span);
    for (const ast::StmtPtr& inner : statement.body) check_statement(*inner, out);
  } else {
    check_statement(statement, out);
  }
  return block_of(std::move(out), statement.span);
}

void StatementChecker::check_statement(const ast::Stmt& statement, Statements& out) {
  const Span& span = statement.span;
  const Nesting nesting = builder_.descend(span);
  if (sums_.postpone_if_summing(statement, out)) return;
  switch (statement.kind) {
    case AstStmt::declaration:
    case AstStmt::expression: return check_simple(statement, out);
    case AstStmt::let: return name_ranges(statement);
    case AstStmt::function: {
      const ast::Function& function = *statement.function;
      if (function.name == "main" && !scopes_.at_file_level())
        fail(Code{"bad-declaration"}, function.span, "`main` must stand at file level");
      const Callable callable{&function, scopes_.current()};
      usage_.declare(&function, function.span, callable);
      return scopes_.bind(Space::function, function.name, function.span, callable);
    }
    case AstStmt::block: return out.push_back(check_scoped(statement));
    case AstStmt::branch: return out.push_back(check_branch(statement));
    case AstStmt::repeat:
    case AstStmt::forever: return out.push_back(check_repeat(statement));
    case AstStmt::loop: return out.push_back(check_loop(statement));
    case AstStmt::parallel: return out.push_back(check_parallel(statement));
    case AstStmt::dispatch: return out.push_back(check_dispatch(statement));
    case AstStmt::phase:
      return out.push_back(make({.kind = Stmt::Kind::phase,
                                 .span = span,
                                 .body = {check_scoped(*statement.body[0])},
                                 .text = statement.text}));
    case AstStmt::reset: return descriptors_.reset(*statement.value, span, out);
    case AstStmt::teardown:
      fail(Code{"bad-attribute"}, span, "a teardown handler must stand at file level");
    case AstStmt::leave_loop:
    case AstStmt::leave_function: return out.push_back(check_jump(statement));
  }
}

void StatementChecker::check_simple(const ast::Stmt& statement, Statements& out) {
  const auto before = std::ssize(out);
  if (statement.kind == AstStmt::declaration) {
    declarations_.declare_locals(statement.declaration, out);
  } else {
    actions_.check_action(*statement.value, out);
  }
  if (statement.chain.is_linked())
    refuse_unchained_sums({.span = statement.span, .body = {out.begin() + before, out.end()}},
                          builder_.tree());
}

void StatementChecker::name_ranges(const ast::Stmt& let) {
  for (const ast::Range& range : let.ranges) {
    const NamedRange named{&range, scopes_.current()};
    usage_.declare(&range, range.span, named);
    scopes_.bind(Space::value, range.name, range.span, named);
  }
}

StmtPtr StatementChecker::check_loop_body(const ast::Stmt& body, Summing* summing) {
  const Override inside(around_, around_);
  around_.in_loop = true;
  around_.summing = summing;
  return check_scoped(body);
}

void StatementChecker::set_bounds(Stmt& loop, const NamedRange& bounds) {
  const auto scope = scopes_.resume(bounds.scope);
  loop.value = as_bound(expressions_.unwrapped_value(*bounds.range->low));
  const ExprPtr high = expressions_.unwrapped_value(*bounds.range->high);
  if (!is_infinity(*high)) loop.high = as_bound(high);
  if (!bounds.range->step) return;
  const ExprPtr step = as_bound(expressions_.unwrapped_value(*bounds.range->step));
  if (step->exact == 0) fail(Code{"bad-size"}, step->span, "the step of a range cannot be 0");
  if (step->exact != 1) loop.step = step;
}

StmtPtr StatementChecker::check_branch(const ast::Stmt& statement) {
  const ExprPtr condition = as_condition(expressions_.value_of(*statement.value));
  Statements arms{block_of({}, statement.span), block_of({}, statement.span)};
  for (std::size_t arm = 0; arm < statement.body.size(); ++arm) {
    Summing* const summing = around_.summing;
    if (summing != nullptr) summing->guards.push_back({condition, arm == 0});
    arms[arm] = check_scoped(*statement.body[arm]);
    if (summing != nullptr) summing->guards.pop_back();
  }
  return branch_of(condition, std::move(arms), statement.span);
}

StmtPtr StatementChecker::check_repeat(const ast::Stmt& statement) {
  const ExprPtr condition =
      statement.value ? as_condition(expressions_.value_of(*statement.value)) : nullptr;
  const ast::Stmt* written = statement.body[0].get();
  const StmtPtr body = check_loop_body(*written);
  if (condition && !condition->is_constant()) {
    return make(
        {.kind = Stmt::Kind::repeat, .span = statement.span, .value = condition, .body = {body}});
  }
  if (condition && condition->bits == 0) return block_of({}, statement.span);
  while (written->kind == AstStmt::block && written->body.size() == 1)
    written = written->body[0].get();
  return make({.kind = Stmt::Kind::forever,
               .span = statement.span,
               .body = {body},
               .dispatches = written->kind == AstStmt::dispatch});
}

/// Declarations are not branches: they run first, and every branch below them sees them.
StmtPtr StatementChecker::check_parallel(const ast::Stmt& statement) {
  const auto scope = scopes_.enter();
  Statements steps;
  Statements branches;
  for (const ast::StmtPtr& inner : statement.body) {
    if (inner->kind == AstStmt::declaration || inner->kind == AstStmt::let ||
        inner->kind == AstStmt::function) {
      check_statement(*inner, steps);
      continue;
    }
    const Override inside(around_, {.in_branch = true});
    const auto thread = declarations_.enter_branch(static_cast<int>(branches.size()));
    StmtPtr branch = check_scoped(*inner);
    if (!branch->is_empty())
      branches.push_back(make({.span = inner->span, .body = {std::move(branch)}}));
  }
  if (!branches.empty())
    steps.push_back(
        make({.kind = Stmt::Kind::parallel, .span = statement.span, .body = std::move(branches)}));
  return block_of(std::move(steps), statement.span);
}

/// Takes one wavelet and runs the handler.
StmtPtr StatementChecker::check_dispatch(const ast::Stmt& statement) {
  const Span& span = statement.value->span;
  const ExprPtr wavelet = read(places_.channel_of(*statement.value), span);
  const auto scope = scopes_.enter();
  Statements steps;
  Stmt take;
  if (statement.declaration.declarators.empty()) {
    take = {.kind = Stmt::Kind::evaluate, .span = span, .value = settle(wavelet)};
  } else {
    declarations_.declare_locals(statement.declaration, steps);
    const ast::Declarator& payload = statement.declaration.declarators[0];
    const ExprPtr target = builder_.scalar_of(
        std::get<Meaning>(*scopes_.find(Space::value, payload.name)), payload.span);
    take = *builder_.assign(target, wavelet, span);
  }
  take.wakes = true;
  steps.push_back(make(std::move(take)));
  steps.push_back(check_scoped(*statement.body[0]));
  return block_of(std::move(steps), statement.span);
}

StmtPtr StatementChecker::check_jump(const ast::Stmt& statement) {
  const bool breaks = statement.kind == AstStmt::leave_loop;
  if (breaks ? !around_.in_loop : around_.returns == nullptr) {
    const std::string_view word = breaks ? "break" : "return";
    fail(Code{"misplaced-jump"}, statement.span,
         around_.in_branch
             ? fmt::format("`{}` cannot leave a branch of `parallel`", word)
             : fmt::format("`{}` stands outside any {}", word, breaks ? "loop" : "function"));
  }
  return breaks ? make({.kind = Stmt::Kind::leave_loop, .span = statement.span})
                : calls_.check_return(statement);
}

StmtPtr StatementChecker::check_loop(const ast::Stmt& statement) {
  const auto scope = scopes_.resume(scopes_.current());
  std::vector<Nesting> levels;
  Nest nest;
  bool scalar = false;
  const ast::Stmt* body = &statement;
  while (body->kind == AstStmt::loop) {
    scalar |= body->scalar;
    for (const ast::Range& range : body->ranges) {
      levels.push_back(builder_.descend(range.span));
      open_range(range, nest);
      nest.loops.back()->span = range.span.through(body->span);
    }
    nest.braced.back() = body->body[0]->kind == AstStmt::block;
    body = without_braces(body->body[0].get());
  }
  for (const StmtPtr& loop : nest.loops) loop->scalar = scalar || body->scalar;
  StmtPtr checked = sums_.check_nest_body(*body, nest);
  close_ranges(nest);
  return checked;
}

void StatementChecker::close_ranges(const Nest& nest) {
  for (std::size_t i = nest.shadowed.size(); i-- > 0;)
    nest.shadowed[i].first->index = nest.shadowed[i].second;
}

void StatementChecker::open_range(const ast::Range& range, Nest& nest) {
  NamedRange* named = nullptr;
  if (!range.low) {
    named = std::get_if<NamedRange>(&scopes_.require(Space::value, range.name, range.span));
    if (named == nullptr) {
      fail(Code{"type-mismatch"}, range.span,
           "`{0}` is not a named range; give its bounds, as in `∀{0} in [0, N)`", range.name);
    }
    usage_.use(named->range);
  }
  Variable& index = builder_.new_index(range.name, range.span);
  Stmt loop{.kind = Stmt::Kind::range, .variable = &index};
  set_bounds(loop, named != nullptr ? *named : NamedRange{&range, scopes_.current()});
  if (named != nullptr) {
    nest.shadowed.emplace_back(named, std::exchange(named->index, &index));
  } else {
    scopes_.open();
    scopes_.bind(Space::value, range.name, range.span,
                 Object{{.variable = &index}, {Type::i32}, true});
  }
  nest.loops.push_back(make(std::move(loop)));
  nest.braced.push_back(false);
}

}  // namespace weft::tungsten
