// Blocks, conditions, threads and jumps.
#include <fmt/core.h>

#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {

using Written = ast::Stmt::Kind;
StmtPtr Checker::check_scoped(const ast::Stmt& statement) {
  const Within within(*this, new_scope(scope_));
  Statements out;
  if (statement.kind == Written::block) {
    const Nesting nesting = descend(statement.span);
    for (const ast::StmtPtr& inner : statement.body) check_statement(*inner, out);
  } else {
    check_statement(statement, out);
  }
  return block_of(std::move(out), statement.span);
}

void Checker::check_statement(const ast::Stmt& statement, Statements& out) {
  const Span& span = statement.span;
  const Nesting nesting = descend(span);
  if (exits_.summing != nullptr && postpone_if_summing(statement, out)) return;
  switch (statement.kind) {
    case Written::declaration: return declare_locals(statement.declaration, out);
    case Written::expression: return check_action(*statement.value, out);
    case Written::let: return name_ranges(statement);
    case Written::function: {
      const ast::Function& function = *statement.function;
      if (function.name == "main" && scope_ != file_scope_)
        fail(Code{"bad-declaration"}, function.span, "`main` must stand at file level");
      offer(&function, function.span, Callable{&function, scope_});
      return bind(Space::function, function.name, function.span, Callable{&function, scope_});
    }
    case Written::block: return out.push_back(check_scoped(statement));
    case Written::branch: return out.push_back(check_branch(statement));
    case Written::repeat:
    case Written::forever: return out.push_back(check_repeat(statement));
    case Written::loop: return out.push_back(check_loop(statement));
    case Written::parallel: return out.push_back(check_parallel(statement));
    case Written::dispatch: return out.push_back(check_dispatch(statement));
    case Written::phase:
      return out.push_back(make({.kind = Stmt::Kind::phase,
                                 .span = span,
                                 .body = {check_scoped(*statement.body[0])},
                                 .text = statement.text}));
    case Written::leave_loop:
    case Written::leave_function: return out.push_back(check_jump(statement));
  }
}

/// A range may be given new bounds by a later `let`.
void Checker::name_ranges(const ast::Stmt& let) {
  for (const ast::Range& range : let.ranges) {
    const auto earlier = scope_->names.find({Space::value, range.name});
    if (earlier != scope_->names.end() &&
        std::holds_alternative<NamedRange>(earlier->second.meaning))
      scope_->names.erase(earlier);
    offer(&range, range.span, NamedRange{&range, scope_});
    bind(Space::value, range.name, range.span, NamedRange{&range, scope_});
  }
}

StmtPtr Checker::check_branch(const ast::Stmt& statement) {
  const ExprPtr condition = as_condition(value_of(*statement.value));
  Statements arms{block_of({}, statement.span), block_of({}, statement.span)};
  for (std::size_t arm = 0; arm < statement.body.size(); ++arm) {
    Summing* const summing = exits_.summing;
    if (summing != nullptr) summing->guards.push_back({condition, arm == 0});
    arms[arm] = check_scoped(*statement.body[arm]);
    if (summing != nullptr) summing->guards.pop_back();
  }
  return branch_of(condition, std::move(arms), statement.span);
}

StmtPtr Checker::check_repeat(const ast::Stmt& statement) {
  const ExprPtr condition = statement.value ? as_condition(value_of(*statement.value)) : nullptr;
  const ast::Stmt* written = statement.body[0].get();
  const StmtPtr body = check_loop_body(*written);
  if (condition && !condition->is_constant()) {
    return make(
        {.kind = Stmt::Kind::repeat, .span = statement.span, .value = condition, .body = {body}});
  }
  if (condition && condition->bits == 0) return block_of({}, statement.span);
  while (written->kind == Written::block && written->body.size() == 1)
    written = written->body[0].get();
  return make({.kind = Stmt::Kind::forever,
               .span = statement.span,
               .body = {body},
               .dispatches = written->kind == Written::dispatch});
}

StmtPtr Checker::check_loop_body(const ast::Stmt& body, Summing* summing) {
  const Exits outer = exits_;
  exits_.in_loop = true;
  exits_.summing = summing;
  StmtPtr checked = check_scoped(body);
  exits_ = outer;
  return checked;
}

/// Declarations are not branches: they run first, and every branch below them sees them.
StmtPtr Checker::check_parallel(const ast::Stmt& statement) {
  const Within within(*this, new_scope(scope_));
  Statements steps;
  Statements branches;
  for (const ast::StmtPtr& inner : statement.body) {
    if (inner->kind == Written::declaration || inner->kind == Written::let ||
        inner->kind == Written::function) {
      check_statement(*inner, steps);
      continue;
    }
    const Exits outer = std::exchange(exits_, {.in_branch = true});
    thread_path_.push_back(static_cast<int>(branches.size()));
    StmtPtr branch = check_scoped(*inner);
    thread_path_.pop_back();
    exits_ = outer;
    if (!branch->is_empty())
      branches.push_back(make({.span = inner->span, .body = {std::move(branch)}}));
  }
  if (!branches.empty())
    steps.push_back(
        make({.kind = Stmt::Kind::parallel, .span = statement.span, .body = std::move(branches)}));
  return block_of(std::move(steps), statement.span);
}

/// Takes one wavelet and runs the handler.
StmtPtr Checker::check_dispatch(const ast::Stmt& statement) {
  const Span& span = statement.value->span;
  const ExprPtr wavelet = read(channel_of(*statement.value), span);
  const Within within(*this, new_scope(scope_));
  Statements steps;
  Stmt take;
  if (statement.declaration.declarators.empty()) {
    take = {.kind = Stmt::Kind::evaluate, .span = span, .value = settle(wavelet)};
  } else {
    declare_locals(statement.declaration, steps);
    const ast::Declarator& payload = statement.declaration.declarators[0];
    const ExprPtr target = value_of(*find(Space::value, payload.name), payload.span);
    take = *assign(target, wavelet, span);
  }
  take.wakes = true;
  steps.push_back(make(std::move(take)));
  steps.push_back(check_scoped(*statement.body[0]));
  return block_of(std::move(steps), statement.span);
}

StmtPtr Checker::check_jump(const ast::Stmt& statement) {
  const bool breaks = statement.kind == Written::leave_loop;
  if (breaks ? !exits_.in_loop : exits_.returns == nullptr) {
    const std::string_view word = breaks ? "break" : "return";
    fail(Code{"misplaced-jump"}, statement.span,
         exits_.in_branch
             ? fmt::format("`{}` cannot leave a branch of `parallel`", word)
             : fmt::format("`{}` stands outside any {}", word, breaks ? "loop" : "function"));
  }
  return breaks ? make({.kind = Stmt::Kind::leave_loop, .span = statement.span})
                : check_return(statement);
}

}  // namespace weft::tungsten
