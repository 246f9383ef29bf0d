// Loops, as scalar code or as one vector instruction.
#include <algorithm>
#include <array>

#include "languages/tungsten/lower/constructs.hpp"
#include "languages/tungsten/lower/lowering.hpp"
#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {

/// `while` and `forever`.
void Lowering::lower_repeat(const Stmt& repeat) {
  const Span& span = repeat.value ? repeat.value->span : repeat.span;
  // It has no instruction at its entry, so it is given an empty one for code to be hoisted to.
  Loop loop{.changes = Changes(repeat, memory_),
            .entry = code_.emit({.op = Op::spend, .span = span}, {Purpose::elided}),
            .awaits_task = repeat.dispatches};
  const Override innermost(loop_, &loop);
  const Override handler(code_.in_microthread, code_.in_microthread && !repeat.dispatches);
  const int top = code_.here();
  enclosures_.emplace_back();
  std::optional<int> done;
  if (repeat.value) {
    const int mark = registers_.mark();
    done = jump_unless(repeat.value, span, Construct::tested_loop);
    registers_.release(mark);
  } else {
    code_.emit({.op = Op::begin_pass, .span = span});
    enclosures_.back().on_leaving = {.op = Op::leave_endless, .span = span};
  }
  const Override conditional(code_.condition_depth, code_.condition_depth + (done ? 1 : 0));
  lower(*repeat.body[0]);
  code_.emit({.op = Op::jump, .target = top, .span = span});
  if (done) code_.land(*done);
  close_enclosure();
}

void Lowering::lower_range(const Stmt& range) {
  const VectorPlan plan(range, memory_, machine_);
  if (range.scalar || !plan.has_one_assignment()) return lower_scalar_range(range);
  if (plan.obstacle().empty()) {
    return choose_by_overlap(
        *plan.body().target, plan.read_once(), [&] { lower_vector(plan); },
        [&] { lower_scalar_range(range); });
  }
  const Span& span = plan.body().span;
  if (plan.loops().size() == 1 && !code_.duplicates &&
      noted_lines_.emplace(span.file.get(), span.line()).second) {
    notes_.push_back(note(Code{"scalar-loop"}, span,
                          "this loop is not a vector instruction, because " + plan.obstacle()));
  }
  lower_scalar_range(range);
}

void Lowering::lower_scalar_range(const Stmt& range) {
  const Span& span = range.span;
  const auto [counter, low, high] = open_range(range);
  Instruction step{.op = range.high ? Op::enter_range : Op::move,
                   .type = Type::i32,
                   .destination = counter,
                   .a = low,
                   .b = high,
                   .span = span};
  const Construct construct = construct_of(range);
  Loop loop{Changes(range, memory_),
            code_.emit(step, {.purpose = Purpose::loop_entry, .construct = construct})};
  if (construct == Construct::counted_loop) {
    if (loop_ != nullptr) loop.counted = loop_->counted;
    loop.counted.push_back(range.variable);
  }
  const Override innermost(loop_, &loop);
  const Override counted(code_.in_counted_loop, !loop.counted.empty());
  const bool certain = !range.high || std::ranges::all_of(range.bounds(), &Expr::is_constant);
  const Override conditional(code_.condition_depth, code_.condition_depth + (certain ? 0 : 1));

  step.op = Op::step_range;
  step.a = {};
  step.target = code_.here();
  enclosures_.emplace_back();
  if (!range.high) {
    code_.emit({.op = Op::begin_pass, .span = span});
    enclosures_.back().on_leaving = {.op = Op::leave_endless, .span = span};
  }
  lower(*range.body[0]);
  if (range.step) {
    const Stride& stride = strides_.at(range.variable);
    code_.emit({.op = Op::add,
                .type = Type::i32,
                .destination = stride.index,
                .a = stride.index,
                .b = stride.step,
                .span = span},
               {Purpose::elided});
  }
  code_.emit(step, {.construct = construct});
  if (range.high) code_.land(loop.entry);
  close_enclosure();
}

void Lowering::lower_vector(const VectorPlan& plan) {
  const Span& span = plan.body().span;
  VectorLoop loop;
  std::vector<int> guards;
  bool certain = true;
  for (const Stmt* range : plan.loops()) {
    const VectorRange bounds = open_range(*range);
    loop.ranges.push_back(bounds);
    if (!range->high || std::ranges::all_of(range->bounds(), &Expr::is_constant)) continue;
    certain = false;
    if (!plan.prelude_may_fault()) continue;
    guards.push_back(code_.emit({.op = Op::enter_range,
                                 .type = Type::i32,
                                 .destination = bounds.index,
                                 .a = bounds.low,
                                 .b = bounds.high,
                                 .span = span},
                                {Purpose::elided}));
  }

  const Operation& operation = plan.operation();
  Instruction instruction{.op = operation.op,
                          .type = operation.type,
                          .destination = vector_operand(*plan.body().target, plan),
                          .span = span};
  const std::array sources{&instruction.a, &instruction.b, &instruction.c};
  for (std::size_t i = 0; i < operation.sources.size(); ++i) {
    const ExprPtr& source = operation.sources[i];
    *sources[i] = plan.is_scalar(*source) ? evaluate(source) : vector_operand(*source, plan);
  }
  instruction.vector = static_cast<std::int32_t>(kernel_.vectors.size());
  kernel_.vectors.push_back(std::move(loop));
  const Override conditional(code_.condition_depth, code_.condition_depth + (certain ? 0 : 1));
  linking::Facts& facts = code_.facts()[code_.emit(std::move(instruction), plan.facts())];
  // A sum builds up in the accumulator, and meets its target once for each row.
  for (std::size_t i = 0; facts.accumulates && i < operation.sources.size(); ++i) {
    if (plan.is_total(operation.sources[i])) facts.operands[0] = facts.operands[i + 1] = {};
  }
  for (const int guard : guards) code_.land(guard);
}

Operand Lowering::vector_operand(const Expr& value, const VectorPlan& plan) {
  if (value.kind == Expr::Kind::channel) return channel_of(value);
  if (value.kind == Expr::Kind::load) return locate(value, &plan.changes());
  Operand operand = vector_operand(*value.operands[0], plan);
  operand.type = view_as(operand.type, value.type, false).value_or(operand.type);
  return operand;
}

/// Works out the bounds, and gives what the loop counts through.
VectorRange Lowering::open_range(const Stmt& range) {
  const Operand index = registers_.take(Type::i32);
  if (!range.step) {
    const VectorRange bounds{index, bound(range.value), range.high ? bound(range.high) : Operand{}};
    locals_[range.variable] = index.value;
    return bounds;
  }
  const Span& span = range.step->span;
  const ExprPtr low = latched(range.value);
  const ExprPtr high = range.high ? latched(range.high) : nullptr;
  const ExprPtr step = latched(range.step);
  const Override placed(code_.placement, Emitter::elided);
  if (!step->is_constant())
    lower_message({.span = span, .value = step, .parts = {{"the step of a range is 0"}}});
  locals_[range.variable] = index.value;
  move(index, evaluate(low), span);
  const Stride stride{registers_.take(Type::i32), index, evaluate(step)};
  strides_[range.variable] = stride;
  return {stride.counter, immediate(Type::i32, 0),
          high ? bound(passes_in(low, high, step, span)) : Operand{}};
}

/// As `bound`, for a value that is still to be worked with.
ExprPtr Lowering::latched(const ExprPtr& value) {
  if (value->is_constant()) return value;
  Variable& latch = latches_.emplace_back(Variable{.type = {Type::i32}, .is_index = true});
  const Operand held = bound(value);
  locals_[&latch] = held.value;
  return load(latch, value->span);
}

/// An i32 that nothing changes while the loop runs.
Operand Lowering::bound(const ExprPtr& value) {
  const bool stable =
      value->is_constant() || (value->kind == Expr::Kind::load && value->place.variable->is_index);
  if (stable) return evaluate(value);
  const Operand copy = registers_.take(Type::i32);
  evaluate_into(value, copy, true, value->span);
  return copy;
}

}  // namespace weft::tungsten
