#include "languages/tungsten/lower/constructs.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace weft::tungsten {
namespace {

using linking::Construct;

bool is_in_register(const Expr& value) {
  if (value.kind == Expr::Kind::recast) return is_in_register(*value.operands[0]);
  return value.kind == Expr::Kind::load && fits_register(*value.place.variable);
}

bool is_at_hand(const Expr& value) { return value.is_constant() || is_in_register(value); }

bool only_groups(const Stmt& statement) {
  return statement.kind == Stmt::Kind::block || statement.kind == Stmt::Kind::phase;
}

/// Whether an arm is at most one copy from a register to a register, apart from its reports.
bool is_one_move(const Stmt& arm) {
  if (only_groups(arm)) {
    const auto works = [](const StmtPtr& inner) { return !only_reports(*inner); };
    return std::ranges::count_if(arm.body, works) <= 1 &&
           std::ranges::all_of(arm.body, [](const StmtPtr& inner) { return is_one_move(*inner); });
  }
  if (arm.kind != Stmt::Kind::assign) return only_reports(arm);
  return is_in_register(*arm.target) && is_at_hand(*arm.value);
}

Construct construct_of_branch(const Stmt& branch) {
  const bool is_short = is_one_move(*branch.body[0]) && is_one_move(*branch.body[1]);
  return is_short ? Construct::selection : Construct::arms;
}

bool jumps(const Stmt& statement);

bool jumps_in(const Expr& value) {
  return any_part(value, [](const Expr& part) {
    if (part.kind == Expr::Kind::select) return construct_of(part) != Construct::selection;
    const auto argument_jumps = [](const StmtPtr& argument) { return jumps(*argument); };
    return part.body && (jumps(*part.body) || std::ranges::any_of(part.arguments, argument_jumps));
  });
}

/// Whether its code has a jump, other than that of a counted loop.
bool jumps(const Stmt& statement) {
  using enum Stmt::Kind;
  if (only_reports(statement)) return false;
  if (statement.kind == repeat || statement.kind == forever || statement.kind == parallel)
    return true;
  if (statement.kind == branch && construct_of_branch(statement) != Construct::selection)
    return true;
  for (const ExprPtr& part : {statement.target, statement.value, statement.high, statement.step}) {
    if (part && jumps_in(*part)) return true;
  }
  return std::ranges::any_of(statement.body, [](const StmtPtr& inner) { return jumps(*inner); });
}

}  // namespace

bool only_reports(const Stmt& statement) {
  if (statement.kind == Stmt::Kind::print || statement.kind == Stmt::Kind::assertion) return true;
  return (only_groups(statement) || statement.kind == Stmt::Kind::branch) &&
         std::ranges::all_of(statement.body,
                             [](const StmtPtr& inner) { return only_reports(*inner); });
}

Construct construct_of(const Stmt& statement) {
  if (statement.kind == Stmt::Kind::branch) return construct_of_branch(statement);
  return jumps(*statement.body[0]) ? Construct::tested_loop : Construct::counted_loop;
}

Construct construct_of(const Expr& select) {
  const bool is_short = is_at_hand(*select.operands[1]) && is_at_hand(*select.operands[2]);
  return is_short ? Construct::selection : Construct::arms;
}

bool fits_register(const Variable& variable) {
  return variable.type.is_scalar() && !variable.address;
}

std::set<const void*> shared_functions(const Tree& tree) {
  using Site = std::pair<const SourceFile*, std::uint32_t>;
  std::map<const void*, Site> first_sites;
  std::set<const void*> shared;
  const auto note_call = [&](const Expr& call) {
    if (call.function == nullptr || call.is_inline) return false;
    const Site site{call.span.file.get(), call.span.offset};
    if (first_sites.try_emplace(call.function, site).first->second != site)
      shared.insert(call.function);
    return false;
  };
  const auto visit = [&](const Stmt& statement) {
    for (const ExprPtr& part :
         {statement.target, statement.value, statement.high, statement.step}) {
      if (part && part->has_call) any_part(*part, note_call);
    }
  };
  for_each_statement(*tree.main, visit);
  if (tree.teardown) for_each_statement(*tree.teardown, visit);
  return shared;
}

int words_declared(const Expr& call) {
  int words = 0;
  const auto add = [&](const StmtPtr& statement) {
    if (statement->kind == Stmt::Kind::declare && fits_register(*statement->variable))
      words += statement->variable->type.words();
  };
  std::ranges::for_each(call.arguments, add);
  std::ranges::for_each(call.body->body, add);
  return words;
}

}  // namespace weft::tungsten
