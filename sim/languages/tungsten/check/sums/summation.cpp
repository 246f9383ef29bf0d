// Builds the loops of a sum. sums.hpp says what they mean.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "languages/tungsten/check/sums/sums.hpp"
#include "languages/tungsten/tree/overlap.hpp"
#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {
namespace {

using Loops = std::span<const StmtPtr>;

/// More totals than any memory holds, and few enough not to overflow.
constexpr std::int64_t max_cells = 1 << 20;

bool intersect(const Variables& few, const Variables& many) {
  return std::ranges::any_of(few, [&](const Variable* one) { return many.contains(one); });
}

Variables indices_of(Loops loops) {
  Variables indices;
  for (const StmtPtr& loop : loops) indices.insert(loop->variable);
  return indices;
}

Variables read_by_bounds(Loops loops) {
  return variables_of(Stmt{.body = {loops.begin(), loops.end()}});
}

std::optional<std::int64_t> passes_of(const Stmt& loop) {
  if (!loop.high || !std::ranges::all_of(loop.bounds(), &Expr::is_constant)) return std::nullopt;
  if (loop.step) return passes_in(loop.value, loop.high, loop.step, loop.span)->held();
  return std::max<std::int64_t>(loop.high->held() - loop.value->held(), 0);
}

/// Adds what the statement declares, outside the functions that it calls.
void add_declared(const Stmt& statement, Variables& declared) {
  if (statement.kind == Stmt::Kind::declare) declared.insert(statement.variable);
  for (const StmtPtr& inner : statement.body) add_declared(*inner, declared);
}

/// What one pass of a loop with sums in it does.
struct Pass {
  explicit Pass(const Stmt& body) : mentioned(variables_of(body)), written(written_by(body)) {
    add_declared(body, declared);
    written.insert(declared.begin(), declared.end());
  }

  Variables mentioned;
  Variables declared;
  Variables written;
};

/// The loops that a sum spans.
struct Spanned {
  std::size_t first = 0;  ///< The outermost that it sums over; the count of loops if there is none.
  Statements summed;
  Statements kept;  ///< Those inside `first` that its target uses. Each pass has its own total.
};

/// A sum spans the innermost loops whose indices are not `used` where its result is. If the
/// innermost of all is used, it spans every loop that is not.
Spanned find_spanned(const Nest& nest, const Variables& used, const Variables& terms) {
  const Statements& loops = nest.loops;
  const Variables in_bounds = read_by_bounds(loops);
  Spanned spanned{loops.size()};
  for (std::size_t i = loops.size(); i-- > 0;) {
    const Variable* index = loops[i]->variable;
    if (used.contains(index) && !used.contains(loops.back()->variable)) break;
    if (used.contains(index)) continue;
    // A loop beyond braces that the sum makes no use of only repeats it.
    const bool is_idle = !terms.contains(index) && !in_bounds.contains(index);
    if (spanned.first < loops.size() && nest.braced[i] && is_idle) break;
    spanned.first = i;
  }
  for (const StmtPtr& loop : Loops(loops).subspan(spanned.first))
    (used.contains(loop->variable) ? spanned.kept : spanned.summed).push_back(loop);
  return spanned;
}

/// Whether the loops make the same passes each time, if only `changing` changes.
bool are_steady(Loops loops, const Variables& changing) {
  return !may_overlap(read_by_bounds(loops), changing) &&
         std::ranges::all_of(loops, [](const StmtPtr& loop) {
           return loop->high && std::ranges::none_of(loop->bounds(), &Expr::has_effects);
         });
}

[[noreturn]] void refuse_unsteady(const Span& span) {
  fail(Code{"misplaced-sum"}, span,
       "the loops that this sums over must be the innermost ones, since those inside them have no "
       "fixed bounds");
}

/// Gives each pass of the kept loops a value of its own. With no such loop, that is just a scalar.
class Cells {
 public:
  /// Adds to `before` what must run before the summed loops.
  Cells(TreeBuilder& builder, Loops kept, const Expr* target, Statements& before)
      : builder_(builder), before_(before) {
    bool is_known = true;
    for (const StmtPtr& loop : kept) {
      const Span& span = loop->span;
      // The targets may lie over what the bounds read.
      const StmtPtr fixed = loops_.emplace_back(make(*loop));
      fixed->value = builder.keep(loop->value, before);
      fixed->high = builder.keep(loop->high, before);
      if (loop->step) fixed->step = builder.keep(loop->step, before);
      const ExprPtr passes = passes_in(fixed->value, fixed->high, fixed->step, span);
      const ExprPtr done = passes_in(fixed->value, load(*loop->variable, span), fixed->step, span);
      position_ = position_
                      ? binary(Op::add, binary(Op::multiply, position_, passes, span), done, span)
                      : done;
      is_known &= passes_of(*loop).has_value();
      count_ = std::clamp<std::int64_t>(count_ * passes_of(*loop).value_or(1), 1, max_cells);
    }
    if (!is_known) count_ = target->place.variable->type.words() / words_of(target->type);
  }

  /// Works the value out now, for every pass, and gives the means to read or change it later.
  ExprPtr keep(const ExprPtr& value, const Span& span) {
    if (loops_.empty()) return builder_.keep(value, before_);
    const Object array =
        builder_.new_object("∑", span, {value->type, nullptr, {static_cast<std::int32_t>(count_)}});
    ExprPtr cell = builder_.scalar_of(element_of(array, position_), span);
    before_.push_back(declaration_of(*array.place.variable));
    before_.push_back(for_each(builder_.assign(cell, value, span)));
    return cell;
  }

  StmtPtr for_each(StmtPtr statement) const { return wrap_in(loops_, std::move(statement)); }

 private:
  TreeBuilder& builder_;
  Statements& before_;
  Statements loops_;
  ExprPtr position_;
  std::int64_t count_ = 1;
};

/// The element that the statement assigns, if that is what it does.
const Expr* element_assigned(const Stmt& statement) {
  if (statement.kind == Stmt::Kind::block && !statement.body.empty())
    return element_assigned(*statement.body.back());
  const bool stores =
      statement.kind == Stmt::Kind::assign && statement.target->kind == Expr::Kind::load;
  return stores ? statement.target.get() : nullptr;
}

Spanned find_spanned(const Nest& nest, const Postponed& use, const Pass& pass) {
  const Span& span = use.statement->span;
  Variables terms;
  for (const Total& total : use.totals) terms.merge(variables_of(total.term));
  for (const Guard& guard : use.guards) terms.merge(variables_of(guard.condition));
  const Variables used = variables_of(*use.statement);
  // What the pass works out for the terms may rest on any index that the pass uses.
  Spanned spanned =
      find_spanned(nest, used, intersect(terms, pass.written) ? pass.mentioned : terms);

  const Expr* target = element_assigned(*use.statement);
  const bool has_own_targets = std::ranges::all_of(spanned.kept, [&](const StmtPtr& loop) {
    return target != nullptr && mentions(*target, loop->variable);
  });
  const bool uses_local = intersect(used, pass.declared);
  if (spanned.summed.empty() || !has_own_targets || uses_local) {
    fail(Code{"misplaced-sum"}, span,
         "this runs once its sum is complete, so only the sum may use the loop's {}",
         uses_local ? "variables" : "index");
  }
  if (!are_steady(spanned.kept, indices_of(Loops(nest.loops).subspan(spanned.first))) ||
      !are_steady(spanned.kept, pass.written))
    refuse_unsteady(span);
  return spanned;
}

/// A condition that varies over the summed loops picks the terms. One that does not also decides
/// whether the statement runs, and is worked out before them.
StmtPtr guarded(StmtPtr statement, const std::vector<Guard>& guards, const Variables& varying,
                Cells& cells) {
  const Span span = statement->span;
  std::vector<Guard> decided;
  for (auto [condition, holds] : guards) {
    if (condition->has_effects() || may_overlap(variables_of(condition), varying)) continue;
    // `if (n > 0) if (m / n > 1)` must not divide by zero.
    for (std::size_t i = decided.size(); condition->may_fault && i-- > 0;) {
      const ExprPtr skipped = integer_constant(condition->type, 0, span);
      condition = decided[i].holds ? select(decided[i].condition, condition, skipped, span)
                                   : select(decided[i].condition, skipped, condition, span);
    }
    decided.push_back({cells.keep(condition, span), holds});
    Statements arms{statement, block_of({}, span)};
    if (!holds) std::swap(arms[0], arms[1]);
    statement = branch_of(decided.back().condition, std::move(arms), span);
  }
  return statement;
}

/// Whether the total passes through the accumulator, which holds one `sp`.
bool uses_accumulator(const Tree& tree, Type type, const Spanned& spanned) {
  return tree.accumulator != nullptr && is_float(type) && spanned.kept.empty();
}

/// Starts the totals `before` the summed loops, and gives what runs after them.
StmtPtr complete(TreeBuilder& builder, const Postponed& use, const Spanned& spanned,
                 const Pass& pass, Statements& before) {
  const Span& span = use.statement->span;
  Cells cells(builder, spanned.kept, element_assigned(*use.statement), before);
  Statements steps;
  for (const Total& total : use.totals) {
    const ExprPtr zero = integer_constant(total.variable->type.scalar, 0, span);
    const bool is_held = uses_accumulator(builder.tree(), zero->type, spanned);
    if (use.chain.is_linked() && (!is_held || use.totals.size() > 1)) {
      fail(Code{"misplaced-sum"}, span,
           "the accumulator holds one `sp`, so only a single sum of `sp` over the innermost loops "
           "can be chained");
    }
    const ExprPtr accumulator = is_held ? load(*builder.tree().accumulator, span) : nullptr;
    if (is_held) {
      steps.push_back(builder.assign(accumulator, load(*total.variable, span), span));
      steps.back()->renames = true;
      steps.back()->chains = use.chain.is_linked();
      total.addition->keeps_sum = !use.chain.assigns;
    }
    if (spanned.kept.empty()) {
      before.push_back(declaration_of(*total.variable, use.chain.continues ? accumulator : zero));
      continue;
    }
    const ExprPtr cell = cells.keep(zero, span);
    *total.addition = *builder.update(cell, "+", total.term, total.addition->span);
    steps.push_back(declaration_of(*total.variable, cell));
  }
  if (use.chain.assigns) steps.push_back(use.statement);
  Variables varying = pass.written;
  varying.merge(indices_of(spanned.summed));
  return cells.for_each(guarded(block_of(std::move(steps), span), use.guards, varying, cells));
}

/// By how much the value grows with the index, if that is a modest constant.
std::optional<std::int64_t> slope_of(const Expr& value, const Variable* index) {
  if (!mentions(value, index)) return 0;
  if (value.place.variable == index) return 1;
  if (value.operands.empty()) return std::nullopt;
  const Expr& left = *value.operands.front();
  const Expr& right = *value.operands.back();
  const auto a = slope_of(left, index);
  const auto b = &left == &right ? a : slope_of(right, index);
  if (!a || !b || std::abs(*a) > max_cells || std::abs(*b) > max_cells) return std::nullopt;
  if (value.kind == Expr::Kind::recast) return a;
  if (value.op == Op::add) return *a + *b;
  if (value.op == Op::subtract) return *a - *b;
  if (value.op == Op::negate) return -*a;
  if (value.op == Op::multiply && left.is_constant()) return left.held() * *b;
  if (value.op == Op::multiply && right.is_constant()) return *a * right.held();
  if (value.op == Op::shift_left && right.is_constant() && right.bits < 16)
    return *a * (1 << right.bits);
  return std::nullopt;
}

/// The indices that the subscript's value gives away, as `4 * i + k` does both if `k` is below 4.
Variables told_by(const Expr& subscript, Loops loops) {
  std::multimap<std::int64_t, const Stmt*> by_step;
  for (const StmtPtr& loop : loops) {
    const std::optional<std::int64_t> slope = slope_of(subscript, loop->variable);
    if (!slope || std::abs(*slope) > max_cells) return {};
    if (*slope == 0) continue;
    if (loop->step && !loop->step->is_constant()) return {};
    const std::int64_t step = std::abs(*slope * (loop->step ? loop->step->held() : 1));
    if (step > max_cells) return {};
    by_step.emplace(step, loop.get());
  }
  Variables told;
  std::int64_t reach = 0;
  for (const auto& [step, loop] : by_step) {
    if (step <= reach) return {};
    reach += step * (passes_of(*loop).value_or(max_cells + 1) - 1);
    told.insert(loop->variable);
  }
  return told;
}

/// Whether each pass of the loops surely has an element to itself.
bool has_distinct_elements(const Expr& target, Loops loops) {
  Variables told;
  for (const Index& index : target.place.indices) told.merge(told_by(*index.value, loops));
  return told.size() == loops.size();
}

/// Whether the loops and the terms read nothing that lies on the target, and leave it where it is.
/// Then it may be written before the sum is complete.
bool can_write_early(const Expr& target, const ExprPtr& term, Loops loops, const Tree& tree) {
  if (target.kind != Expr::Kind::load || target.has_effects() || term->has_call) return false;
  if (target.place.variable->in_memory && reads_stream(*term)) return false;
  Variables read = read_by_bounds(loops);
  read.merge(variables_of(term));
  if (term->has_channel) {
    for (const FifoDeclaration& fifo : tree.fifos) read.insert(fifo.store.variable);
  }
  const Variables in_indices = variables_in_indices(target);
  read.insert(in_indices.begin(), in_indices.end());
  const Variables written = written_by({.body = {loops.begin(), loops.end()}});
  return !may_overlap({target.place.variable}, read) && !may_overlap(written, in_indices) &&
         (written.empty() || !tree.moves_arrays);
}

/// The same loops with the summed ones innermost, where one total at a time is enough.
Nest with_summed_innermost(const Nest& nest, const Spanned& spanned) {
  Nest turned{.loops = nest.loops, .braced = std::vector<bool>(nest.loops.size())};
  turned.loops.resize(spanned.first);
  turned.loops.insert(turned.loops.end(), spanned.kept.begin(), spanned.kept.end());
  turned.loops.insert(turned.loops.end(), spanned.summed.begin(), spanned.summed.end());
  return turned;
}

/// Clears the targets, unless the sum adds to them, and then adds each term straight to its own.
StmtPtr build_up_in(TreeBuilder& builder, const ExprPtr& target, bool clears, const ExprPtr& term,
                    Loops loops, const Spanned& spanned, const Span& span) {
  Statements steps;
  if (clears) {
    const StmtPtr clear = builder.assign(target, bare_number(0, span), span);
    clear->renames = spanned.kept.empty();
    steps.push_back(wrap_in(spanned.kept, clear));
  }
  steps.push_back(wrap_in(loops.subspan(spanned.first), builder.update(target, "+", term, span)));
  return wrap_in(loops.first(spanned.first), block_of(std::move(steps), span));
}

StmtPtr overlap_fault(const Span& span) {
  return make({.kind = Stmt::Kind::assertion,
               .span = span,
               .value = integer_constant(Type::i32, 0, span),
               .parts = {{"the target lies over what the sum reads, so the summed loops must be "
                          "innermost"}}});
}

}  // namespace

StmtPtr wrap_in(Loops loops, StmtPtr body) {
  for (std::size_t i = loops.size(); i-- > 0;) {
    Stmt loop = *loops[i];
    loop.body = {body};
    body = passes_of(loop) == 0 ? block_of({}, loop.span) : make(std::move(loop));
  }
  return body;
}

ExprPtr add_up(TreeBuilder& builder, const ExprPtr& term, Type type, const Span& span,
               Postponed& use) {
  Variable& total = builder.new_variable("", span, {type});
  builder.warn_if_wrapped(*term, type);
  const ExprPtr typed = convert(term, type);
  use.totals.push_back({&total, typed, builder.update(load(total, span), "+", typed, span)});
  return load(total, span);
}

StmtPtr loops_with_sums(TreeBuilder& builder, const Nest& nest, StmtPtr body,
                        std::span<const Postponed> uses) {
  const Pass pass{*body};
  std::vector<Statements> before(nest.loops.size());
  std::vector<Statements> after(nest.loops.size());
  for (const Postponed& use : uses) {
    if (use.chain.is_linked() && uses.size() > 1) {
      fail(Code{"misplaced-sum"}, use.statement->span,
           "the accumulator holds one sum at a time, so a chained sum needs a loop of its own");
    }
    const Spanned spanned = find_spanned(nest, use, pass);
    after[spanned.first].push_back(complete(builder, use, spanned, pass, before[spanned.first]));
  }
  for (std::size_t i = nest.loops.size(); i-- > 0;) {
    Statements steps = std::move(before[i]);
    steps.push_back(wrap_in({&nest.loops[i], 1}, body));
    steps.insert(steps.end(), after[i].begin(), after[i].end());
    body = block_of(std::move(steps), nest.loops[i]->span);
  }
  return body;
}

StmtPtr lone_sum(TreeBuilder& builder, const Nest& nest, const ExprPtr& target,
                 const std::string& sign, ExprPtr term, ast::Chain chain, const Span& span) {
  const Type type = common_type(*target, *term);
  builder.warn_if_wrapped(*term, type);
  term = convert(term, type);
  const auto by_totals = [&](const Nest& loops) {
    Postponed use{.chain = chain};
    use.statement = builder.update(target, sign, add_up(builder, term, type, span, use), span);
    // The accumulator drains straight into the target.
    use.statement->renames = builder.tree().accumulator != nullptr;
    return loops_with_sums(builder, loops, use.totals[0].addition, {&use, 1});
  };

  const Variables used = variables_of(target);
  Spanned spanned = find_spanned(nest, used, variables_of(term));
  if (spanned.summed.empty())
    fail(Code{"misplaced-sum"}, span,
         "the target uses every index, so there is nothing to sum over");
  if (!are_steady(spanned.kept, indices_of(spanned.summed))) refuse_unsteady(span);
  if (chain.is_linked() || uses_accumulator(builder.tree(), type, spanned)) return by_totals(nest);
  const bool is_scattered = !spanned.kept.empty();
  const bool is_rectangular = are_steady(spanned.kept, indices_of(spanned.kept));
  const bool may_keep_totals =
      !is_scattered || (is_rectangular && builder.tree().room == Room::ample);
  // One instruction clears all the targets.
  while (is_scattered && spanned.first > 0 &&
         used.contains(nest.loops[spanned.first - 1]->variable))
    spanned.kept.insert(spanned.kept.begin(), nest.loops[--spanned.first]);

  const Loops inner = Loops(nest.loops).subspan(spanned.first);
  const bool moves = builder.tree().moves_arrays;
  if ((!sign.empty() && sign != "+") || !can_write_early(*target, term, inner, builder.tree()))
    return by_totals(nest);
  // A single total stays in a register, for the price of one copy. An array of them is dearer.
  const bool suits =
      is_scattered ? (target->type == type || (is_integer(target->type) && is_integer(type))) &&
                         (!sign.empty() || has_distinct_elements(*target, spanned.kept))
                   : target->type == type && !target->place.in_struct &&
                         (!moves || target->place.variable->type.is_scalar());
  if (!suits && may_keep_totals) return by_totals(nest);

  const bool turns =
      !suits && !term->has_effects() && are_steady(spanned.summed, indices_of(spanned.kept));
  if (!suits && !turns) {
    builder.tree().remarks.push_back(
        warning(Code{"sum-in-place"}, span,
                "this sum has no room for its totals, so each term goes straight into its target")
            .with_note("that differs if the target is of another type than the sum, or if two "
                       "passes share an element; put the summed loops innermost"));
  }
  StmtPtr early = turns
                      ? by_totals(with_summed_innermost(nest, spanned))
                      : build_up_in(builder, target, sign.empty(), term, nest.loops, spanned, span);
  if (!moves) return early;
  return make({.kind = Stmt::Kind::unless_overlapping,
               .span = span,
               .target = target,
               .body = {early, may_keep_totals ? by_totals(nest) : overlap_fault(span)}});
}

}  // namespace weft::tungsten
