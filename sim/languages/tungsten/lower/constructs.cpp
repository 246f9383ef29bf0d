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
  return is_in_register(*arm.target) && (arm.value->is_constant() || is_in_register(*arm.value));
}

Construct construct_of_branch(const Stmt& branch) {
  const bool is_short = is_one_move(*branch.body[0]) && is_one_move(*branch.body[1]);
  return is_short ? Construct::selection : Construct::arms;
}

bool ends_a_block_of_code(const Stmt& statement) {
  switch (statement.kind) {
    case Stmt::Kind::branch:
      return !only_reports(statement) && construct_of_branch(statement) != Construct::selection;
    case Stmt::Kind::repeat:
    case Stmt::Kind::forever:
    case Stmt::Kind::parallel: return true;
    default: return false;
  }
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
  bool is_straight = true;
  for_each_statement(*statement.body[0],
                     [&](const Stmt& inner) { is_straight &= !ends_a_block_of_code(inner); });
  return is_straight ? Construct::counted_loop : Construct::tested_loop;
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
