// Scalar code for expressions and assignments.
#include <algorithm>
#include <array>

#include "languages/tungsten/lower/constructs.hpp"
#include "languages/tungsten/lower/lowering.hpp"

namespace weft::tungsten {
namespace {

/// The instruction reads its descriptors last of all, and in the order of its sources. That must
/// not show. So no other source may have effects, and if the sources are written in another order,
/// no two may draw on the same elements, as any two streams might.
bool may_read_descriptors(const Operation& operation) {
  constexpr std::int32_t any_stream = -1;
  std::set<std::int32_t> read;
  return std::ranges::all_of(operation.sources, [&](const ExprPtr& source) {
    if (!source->is_described()) return !source->has_effects();
    return operation.first == 0 ||
           read.insert(reads_stream(*source) ? any_stream : source->channel.value).second;
  });
}

}  // namespace

void Lowering::assign(const Stmt& assignment) {
  const Expr& target = *assignment.target;
  const Span& span = assignment.span;
  if (target.kind == Expr::Kind::channel) return send(assignment);
  if (target.kind == Expr::Kind::base)
    return evaluate_into(assignment.value, base_of(*target.place.variable), false, span);
  if (memory_.is_machine_register(*target.place.variable)) {
    code_.emit({.op = Op::write_register,
                .type = target.type,
                .destination = locate_register(target, true),
                .a = evaluate(assignment.value),
                .span = span});
    return;
  }
  // A call may change what the target's indices read, and the value comes first.
  if (assignment.value->has_call && !target.place.indices.empty() && !target.has_effects()) {
    const Operand value = evaluate(assignment.value);
    return move(locate(target), value, span);
  }
  evaluate_into(assignment.value, locate(target), assignment.renames, span);
}

/// Only arithmetic can write an iterator's element at once, and nothing can write a socket so.
void Lowering::send(const Stmt& assignment) {
  const Operand destination = channel_of(*assignment.target);
  const ExprPtr& value = assignment.value;
  if (assignment.target->is_described() && value->kind == Expr::Kind::operation) {
    operate(value, destination);
  } else {
    move(destination, value->is_described() ? channel_of(*value) : evaluate(value),
         assignment.span);
  }
}

/// Gives an immediate, a direct or an element, which may lie in registers that it takes.
Operand Lowering::evaluate(const ExprPtr& value) {
  switch (value->kind) {
    case Expr::Kind::constant: return immediate(value->type, value->bits);
    case Expr::Kind::base: return base_of(*value->place.variable);
    case Expr::Kind::shape: return descriptor_for(*value);
    case Expr::Kind::recast: return evaluate_recast(*value);
    case Expr::Kind::call: return evaluate_call(*value);
    case Expr::Kind::operation: return operate(value, std::nullopt);
    case Expr::Kind::load:
      if (!value->place.in_struct && !memory_.is_machine_register(*value->place.variable))
        return locate(*value);
      break;
    default: break;
  }
  const Operand result = registers_.take(value->type);
  evaluate_into(value, result, false, value->span);
  return result;
}

/// If it `renames`, a plain copy of a scalar is free.
void Lowering::evaluate_into(const ExprPtr& value, const Operand& destination, bool renames,
                             const Span& span) {
  const int mark = registers_.mark();
  // The destination keeps the low words of a result, which is all that a recast does.
  const bool peels = value->kind == Expr::Kind::recast && destination.type == value->type;
  const ExprPtr& source = peels ? value->operands[0] : value;
  if (source->kind == Expr::Kind::operation) {
    operate(source, destination);
  } else if (source->kind == Expr::Kind::select) {
    evaluate_select(*source, destination);
  } else if (source->kind == Expr::Kind::channel) {
    receive(*source, destination);
  } else if (source->kind == Expr::Kind::load &&
             memory_.is_machine_register(*source->place.variable)) {
    code_.emit({.op = Op::read_register,
                .type = source->type,
                .destination = destination,
                .a = locate_register(*source, false),
                .span = source->span});
  } else {
    const Operand operand = source->kind == Expr::Kind::load ? locate(*source) : evaluate(source);
    // A function leaves its result where its caller wants it.
    const bool is_rename = renames || source->kind == Expr::Kind::call;
    move(destination, operand, span, is_rename ? Purpose::rename : Purpose::ordinary);
  }
  registers_.release(mark);
}

/// Emits one arithmetic instruction. Without a destination, its result takes a register.
Operand Lowering::operate(const ExprPtr& value, std::optional<Operand> destination) {
  const int mark = registers_.mark();
  const Operation operation = operation_of(value);
  Instruction instruction{.op = operation.op, .type = operation.type, .span = value->span};
  linking::Facts facts;
  const std::array operands{&instruction.a, &instruction.b, &instruction.c};
  const std::size_t count = operation.sources.size();
  const bool reads_itself = may_read_descriptors(operation);
  for (std::size_t turn = 0; turn < count; ++turn) {
    const std::size_t i = (operation.first + turn) % count;
    const bool is_right_side = is_logical(operation.op) && i == 1;
    const Override unguarded(code_.unguarded, code_.unguarded || is_right_side);
    const ExprPtr& source = operation.sources[i];
    *operands[i] = reads_itself && source->is_described() ? channel_of(*source) : evaluate(source);
    instruction.unguarded |= is_right_side && operands[i]->kind == Operand::Kind::element;
    facts.operands[i + 1].computed = source->kind == Expr::Kind::operation;
    // A call in a later source may change the variable that this one names.
    if (value->has_call && turn + 1 < count)
      *operands[i] = snapshot(*operands[i], operands[i]->type, value->span);
  }
  registers_.release(mark);
  instruction.destination = destination ? *destination : registers_.take(value->type);
  code_.emit(instruction, facts);
  return instruction.destination;
}

Operand Lowering::evaluate_recast(const Expr& recast) {
  Operand operand = evaluate(recast.operands[0]);
  const std::optional<Type> view = view_as(operand.type, recast.type, false);
  if (!view) return snapshot(operand, recast.type, recast.span);
  operand.type = *view;
  if (operand.kind == Operand::Kind::immediate)
    return immediate(*view, wrap(*view, static_cast<Bits>(operand.value)));
  return operand;
}

Operand Lowering::evaluate_call(const Expr& call) {
  Operand result;
  if (call.place.variable != nullptr) {
    result = registers_.take(call.type);
    locals_[call.place.variable] = result.value;
  }
  const int mark = registers_.mark();
  const Override placed(code_.placement, Emitter::in_place);
  const Override available(available_, {});
  for (const StmtPtr& argument : call.arguments) lower(*argument);
  const Instruction crossing{.op = Op::spend, .span = call.span};
  const bool is_shared = shared_.contains(call.function);
  const linking::Facts facts = is_shared ? linking::Facts{.saved_words = words_declared(call)}
                                         : linking::Facts{Purpose::elided};
  code_.emit(crossing, facts);
  const Override lent(lent_, lent_);
  if (is_shared) lent_.insert(call.arrays.begin(), call.arrays.end());
  const bool seen = call.function != nullptr && !expanded_.insert(call.function).second;
  const Override duplicates(code_.duplicates, code_.duplicates || seen);
  if (call.function != nullptr && result.kind != Operand::Kind::none &&
      !always_leaves(*call.body)) {
    move(result, immediate(call.type, 0), call.span, Purpose::elided);
  }
  enclosures_.push_back({Enclosure::Kind::function});
  lower(*call.body);
  close_enclosure();
  code_.emit(crossing, facts);
  registers_.release(mark);
  return result;
}

void Lowering::evaluate_select(const Expr& select, const Operand& destination) {
  const Span& span = select.span;
  const Construct construct = construct_of(select);
  const int skip = jump_unless(select.operands[0], span, construct);
  const Override conditional(code_.condition_depth, code_.condition_depth + 1);
  evaluate_into(select.operands[1], destination, false, span);
  const int over =
      jump(span, construct == Construct::selection ? Purpose::elided : Purpose::ordinary);
  code_.land(skip);
  evaluate_into(select.operands[2], destination, false, span);
  if (construct != Construct::selection) code_.land(jump(span, Purpose::rejoin));
  code_.land(over);
}

/// A copy of the operand's present value, which is free unless it loads.
Operand Lowering::snapshot(const Operand& operand, Type type, const Span& span) {
  if (operand.kind == Operand::Kind::immediate)
    return immediate(type, wrap(type, static_cast<Bits>(operand.value)));
  const Operand copy = registers_.take(type);
  move(copy, operand, span, Purpose::rename);
  return copy;
}

void Lowering::move(const Operand& destination, const Operand& source, const Span& span,
                    Purpose purpose) {
  code_.emit(
      {.op = Op::move, .type = source.type, .destination = destination, .a = source, .span = span},
      {purpose});
}

}  // namespace weft::tungsten
