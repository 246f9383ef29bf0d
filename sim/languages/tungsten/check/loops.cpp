// Loops over ranges.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {
namespace {

using Written = ast::Stmt::Kind;

const ast::Stmt* without_braces(const ast::Stmt* statement) {
  const auto acts = [](const ast::StmtPtr& inner) {
    return inner->kind != Written::block || !inner->body.empty();
  };
  while (statement->kind == Written::block && std::ranges::count_if(statement->body, acts) == 1) {
    statement = std::ranges::find_if(statement->body, acts)->get();
  }
  return statement;
}

ExprPtr as_bound(const ExprPtr& value) {
  const ExprPtr whole = as_whole_number(value);
  if (!whole->is_constant()) return convert(whole, Type::i32);
  if (fits(*whole->exact, Type::i32))
    return integer_constant(Type::i32, *whole->exact, whole->span);
  fail(Code{"bad-size"}, whole->span,
       fmt::format("the bound {} does not fit a range's index, an `i32`", *whole->exact));
}

bool is_infinity(const Expr& value) {
  return value.is_constant() &&
         as_number(value.type, value.bits) == std::numeric_limits<double>::infinity();
}

}  // namespace

/// Puts the loops round the body. A loop that is known to be empty is dropped.
StmtPtr Checker::wrap_in(std::span<const StmtPtr> loops, StmtPtr body) {
  for (std::size_t i = loops.size(); i-- > 0;) {
    Stmt loop = *loops[i];
    const bool empty = loop.high && loop.high->is_constant() && loop.value->is_constant() &&
                       *loop.high->exact <= *loop.value->exact;
    loop.body = {body};
    body = empty ? block_of({}, loop.span) : make(std::move(loop));
  }
  return body;
}

StmtPtr Checker::check_loop(const ast::Stmt& statement) {
  const Within within(*this, scope_);
  const int depth = depth_;
  Nest nest;
  bool scalar = false;
  const ast::Stmt* body = &statement;
  while (body->kind == Written::loop) {
    scalar |= body->scalar;
    for (const ast::Range& range : body->ranges) {
      descend(range.span);
      ++depth_;
      open_range(range, nest);
      nest.loops.back()->span = range.span.through(body->span);
    }
    nest.braced.back() = body->body[0]->kind == Written::block;
    body = without_braces(body->body[0].get());
  }
  for (const StmtPtr& loop : nest.loops) loop->scalar = scalar || body->scalar;
  StmtPtr checked = check_nest_body(*body, nest);
  for (std::size_t i = nest.shadowed.size(); i-- > 0;)
    nest.shadowed[i].first->index = nest.shadowed[i].second;
  depth_ = depth;
  return checked;
}

void Checker::set_bounds(Stmt& loop, const NamedRange& bounds) {
  const Within within(*this, bounds.scope);
  loop.value = as_bound(value_of(*bounds.range->low));
  const ExprPtr high = value_of(*bounds.range->high);
  if (!is_infinity(*high)) loop.high = as_bound(high);
}

/// Adds a loop to the nest, and gives the range's name a value.
void Checker::open_range(const ast::Range& range, Nest& nest) {
  NamedRange* named = nullptr;
  if (!range.low) {
    Meaning* meaning = find(Space::value, range.name);
    if (meaning == nullptr) unknown(Space::value, range.name, range.span);
    named = std::get_if<NamedRange>(meaning);
    if (named == nullptr) {
      fail(Code{"type-mismatch"}, range.span,
           fmt::format("`{0}` is not a named range; give its bounds, as in `∀{0} in [0, N)`",
                       range.name));
    }
    used_.insert(named->range);
  }
  Variable& index = new_variable(range.name, range.span, {Type::i32});
  index.is_index = true;
  Stmt loop{.kind = Stmt::Kind::range, .variable = &index};
  set_bounds(loop, named != nullptr ? *named : NamedRange{&range, scope_});
  if (named != nullptr) {
    nest.shadowed.emplace_back(named, std::exchange(named->index, &index));
  } else {
    scope_ = new_scope(scope_);
    bind(Space::value, range.name, range.span, Object{{.variable = &index}, {Type::i32}, true});
  }
  nest.loops.push_back(make(std::move(loop)));
  nest.braced.push_back(false);
}

}  // namespace weft::tungsten
