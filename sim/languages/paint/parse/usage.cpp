#include "languages/paint/parse/parser.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace weft::paint {
namespace {

using Kind = Expr::Kind;
using Exprs = std::vector<const Expr*>;

/// The built-in functions that do nothing but give a region.
std::set<std::string_view> builders_of(const Program& program) {
  std::set<std::string_view> builders{"rect",  "tile",     "union",     "place",     "hflip",
                                      "vflip", "hstack",   "hstackrep", "vstack",    "rep",
                                      "paint", "code",     "name",      "vstackrep", "arrayplace",
                                      "mp",    "terminal", "transport"};
  for (const Function& function : program.functions)
    builders.erase(program.spellings[function.name]);
  return builders;
}

/// The calls whose value may become that of `statement`.
Exprs last_calls(const Expr& statement) {
  Exprs calls;
  for (Exprs pending{&statement}; !pending.empty();) {
    const Expr& expr = *pending.back();
    pending.pop_back();
    if (expr.kind == Kind::call) calls.push_back(&expr);
    if (expr.kind == Kind::choice)
      pending.insert(pending.end(), expr.operands.begin() + 1, expr.operands.end());
    if ((expr.kind == Kind::block || expr.is_loop()) && !expr.operands.empty())
      pending.push_back(expr.operands.back());
  }
  return calls;
}

}  // namespace

bool is_parameter(const Program& program, Spelling name) {
  Exprs unbound;  // Expressions that see no binding of the name.
  const auto add_statements = [&](const Exprs& statements) {
    for (const Expr* statement : statements) {
      unbound.push_back(statement);
      if (statement->stores(name)) return false;
    }
    return true;
  };
  const bool reaches_functions = add_statements(program.statements);
  for (const Function& function : program.functions) {
    if (reaches_functions && std::ranges::count(function.parameters, name) == 0)
      unbound.push_back(function.body);
  }
  while (!unbound.empty()) {
    const Expr& expr = *unbound.back();
    unbound.pop_back();
    if (expr.mentions_variable() && expr.word == name) return true;
    if (expr.kind == Kind::block) {
      add_statements(expr.operands);
    } else {
      const bool binds_in_body = expr.is_loop() && expr.word == name;
      unbound.insert(unbound.end(), expr.operands.begin(),
                     expr.operands.end() - int{binds_in_body});
    }
  }
  return false;
}

std::vector<Diagnostic> find_discarded_regions(const Program& program) {
  const std::set<std::string_view> builders = builders_of(program);
  std::vector<Diagnostic> warnings;
  std::set<std::pair<const SourceFile*, int>> lines;
  const auto check = [&](std::span<const Expr* const> statements) {
    for (; statements.size() > 1; statements = statements.subspan(1)) {
      for (const Expr* call : last_calls(*statements.front())) {
        const std::string& function = program.spellings[call->word];
        if (!builders.contains(function) ||
            !lines.emplace(call->span.file.get(), call->span.line()).second)
          continue;
        warnings.push_back(
            warning(Code{"region-discarded"}, call->span,
                    "`{}` gives a new region, and nothing takes it: only the last statement "
                    "counts; keep it with `let`, `union` or `region : …`",
                    function));
      }
    }
  };
  for (const Expr& expr : program.expressions) {
    if (expr.kind == Kind::block) check(expr.operands);
  }
  check(program.statements);
  return warnings;
}

std::vector<Diagnostic> find_closed_ranges(const Program& program) {
  std::vector<Diagnostic> warnings;
  for (const Expr& loop : program.expressions) {
    if (loop.kind != Kind::each) continue;
    const Expr& list = *loop.operands.front();
    if (list.kind != Kind::list || list.operands.size() != 2) continue;
    const Span& first = list.operands[0]->span;
    const Span& second = list.operands[1]->span;
    const std::string_view both = first.through(second).text();
    const std::string_view between =
        both.substr(first.length, both.size() - first.length - second.length);
    if (between.find(',') == std::string_view::npos) continue;
    warnings.push_back(
        warning(Code{"list-not-range"}, list.span,
                "this is a list of two items, so the loop has two passes; a range is "
                "written `[lo, hi)` and leaves out `hi`")
            .with_note(
                "if the list is meant, write it without the comma, as in `[0 3]` or `[1 (-1)]`"));
  }
  return warnings;
}

}  // namespace weft::paint
