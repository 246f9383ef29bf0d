// Statements other than loops: blocks, conditions, phases, messages, jumps and threads.
#include "languages/tungsten/lower/lowering.hpp"

#include <algorithm>

#include "languages/tungsten/lower/constructs.hpp"

namespace weft::tungsten {

Lowered Lowering::run(const Tree& tree) && {
  for (const SocketDeclaration& socket : tree.sockets)
    kernel_.sockets.push_back({socket.name, socket.span});
  if (machine_.scalar.call > 0) shared_ = shared_functions(tree);
  reserve_static_registers(tree);
  lower(*tree.main);
  code_.emit({.op = Op::end, .span = tree.end});
  if (tree.teardown) lower_teardown(*tree.teardown);

  kernel_.registers.resize(registers_.words());
  for (const auto& [array, base] : bases_)
    kernel_.registers.end()[base.value] = static_cast<Word>(memory_.address(*array));
  load_descriptors(tree);
  threads_.microthreads += microthreads_;
  threads_.condition_depths = code_.condition_depths();
  return {std::move(threads_), std::move(code_.facts()), std::move(described_sockets_)};
}

void Lowering::lower(const Stmt& statement) {
  // These two keep their registers.
  if (statement.kind == Stmt::Kind::declare) return declare(statement);
  if (statement.kind == Stmt::Kind::spawn) return lower_spawn(statement);
  const int mark = registers_.mark();
  const int first = code_.here();
  available_ = {};
  const Override wakes(wakes_, statement.wakes);
  switch (statement.kind) {
    case Stmt::Kind::block: lower_block(statement); break;
    case Stmt::Kind::assign: assign(statement); break;
    case Stmt::Kind::branch: lower_branch(statement); break;
    case Stmt::Kind::unless_overlapping:
      choose_by_overlap(
          *statement.target, variables_of(*statement.body[0]), [&] { lower(*statement.body[0]); },
          [&] { lower(*statement.body[1]); });
      break;
    case Stmt::Kind::repeat:
    case Stmt::Kind::forever: lower_repeat(statement); break;
    case Stmt::Kind::range: lower_range(statement); break;
    case Stmt::Kind::parallel: lower_parallel(statement); break;
    case Stmt::Kind::phase: lower_phase(statement); break;
    case Stmt::Kind::leave_loop:
    case Stmt::Kind::leave_function: lower_exit(statement); break;
    case Stmt::Kind::print:
    case Stmt::Kind::assertion: lower_message(statement); break;
    default: lower_simple(statement);
  }
  resume_after_transfer(first);
  registers_.release(mark);
}

/// An `evaluate`, a `send_control` or a `flip`.
void Lowering::lower_simple(const Stmt& statement) {
  const Operand value = statement.value ? evaluate(statement.value) : Operand{};
  if (statement.kind == Stmt::Kind::evaluate) return;
  code_.emit({.op = statement.kind == Stmt::Kind::flip ? Op::flip : Op::send_control,
              .destination = statement.target->channel,
              .a = value,
              .span = statement.span});
}

void Lowering::lower_block(const Stmt& block) {
  const int condition_depth = code_.condition_depth;
  const std::size_t exits = open_exits_;
  for (const StmtPtr& statement : block.body) {
    lower(*statement);
    if (open_exits_ > exits) code_.condition_depth = condition_depth + 1;
  }
  code_.condition_depth = condition_depth;
}

void Lowering::declare(const Stmt& declaration) {
  const Variable& variable = *declaration.variable;
  if (!variable.in_memory) locals_[&variable] = registers_.take(variable.type.scalar).value;
  if (variable.named_host != nullptr && memory_.moves(variable)) {
    code_.emit(
        {.op = Op::add,
         .type = Type::u16,
         .destination = base_of(variable),
         .a = base_of(*variable.named_host),
         .b = immediate(Type::u16, wrap(Type::u16, static_cast<Bits>(variable.named_offset))),
         .span = declaration.span},
        {Purpose::elided});
  }
  if (!declaration.value) return;
  move(direct(variable.type.scalar, address_of(variable)), evaluate(declaration.value),
       declaration.span, Purpose::elided);
}

void Lowering::lower_branch(const Stmt& branch) {
  const Stmt& chosen = *branch.body[0];
  const Stmt& other = *branch.body[1];
  const bool reports = only_reports(branch) && !(chosen.is_empty() && other.is_empty());
  const Override placed(code_.placement, reports ? Emitter::elided : code_.placement);
  const Span& span = branch.value->span;
  const int mark = registers_.mark();
  const Construct construct = construct_of(branch);
  const int skip = jump_unless(branch.value, span, construct);
  registers_.release(mark);
  const Override conditional(code_.condition_depth, code_.condition_depth + 1);
  lower(chosen);
  const bool jumps = construct != Construct::selection;
  const auto rejoin_after = [&](const Stmt& last) {
    if (jumps && !always_leaves(last)) code_.land(jump(span, Purpose::rejoin));
  };
  const bool has_two_arms = !only_reports(other);
  if (!has_two_arms) rejoin_after(chosen);
  if (other.is_empty()) return code_.land(skip);
  const int over = jump(span, jumps && has_two_arms ? Purpose::ordinary : Purpose::elided);
  code_.land(skip);
  lower(other);
  if (has_two_arms) rejoin_after(other);
  code_.land(over);
}

/// The `fast` code is right unless a move has laid the target over another variable that is `read`.
/// Only that code takes memory, and the choice takes no time: see tree/overlap.hpp.
void Lowering::choose_by_overlap(const Expr& target, const Variables& read,
                                 const std::function<void()>& fast,
                                 const std::function<void()>& careful) {
  const Variable* written = target.place.variable;
  std::vector<const Variable*> at_risk;
  for (const Variable* other : read) {
    if (written != nullptr && other != written && written->in_memory && other->in_memory &&
        (memory_.moves(*written) || memory_.moves(*other)))
      at_risk.push_back(other);
  }
  if (at_risk.empty()) return fast();
  std::ranges::stable_sort(at_risk, {}, [&](const Variable* other) {
    return std::pair(address_of(*other), other->span.offset);
  });
  std::vector<int> overlaps;
  overlaps.reserve(at_risk.size());
  for (const Variable* other : at_risk)
    overlaps.push_back(jump_if_overlapping(*written, *other, target.span));
  fast();
  const int over = jump(target.span, Purpose::elided);
  for (const int overlap : overlaps) code_.land(overlap);
  const Override<Loop*> nothing_hoisted(loop_, nullptr);
  const Override duplicates(code_.duplicates, true);
  const Override conditional(code_.condition_depth, code_.condition_depth + 1);
  careful();
  code_.land(over);
}

/// Two runs of words overlap if the last of one lies less than both their lengths past the first of
/// the other.
int Lowering::jump_if_overlapping(const Variable& a, const Variable& b, const Span& span) {
  const Override placed(code_.placement, Emitter::elided);
  const Operand result = registers_.take(Type::u32);
  const auto compute = [&](Op op, const Operand& left, const Operand& right) {
    code_.emit(
        {.op = op, .type = Type::u32, .destination = result, .a = left, .b = right, .span = span});
  };
  compute(Op::add, base_of(a), immediate(Type::u32, a.type.words() - 1));
  compute(Op::subtract, result, base_of(b));
  compute(Op::less_equal, immediate(Type::u32, a.type.words() + b.type.words() - 1), result);
  return code_.emit({.op = Op::jump_if_zero, .type = Type::u32, .a = result, .span = span});
}

void Lowering::lower_phase(const Stmt& phase) {
  const auto [number, added] =
      phase_numbers_.try_emplace(phase.text, static_cast<std::int32_t>(kernel_.phases.size()));
  if (added) kernel_.phases.push_back(phase.text);
  Instruction mark{.op = Op::begin_phase,
                   .a = direct(Type::u32, registers_.take_words(clock_words)),
                   .target = number->second,
                   .span = phase.span};
  code_.emit(mark);
  mark.op = Op::end_phase;
  enclosures_.push_back({Enclosure::Kind::phase, mark});
  lower(*phase.body[0]);
  close_enclosure();
  code_.emit(mark);
}

void Lowering::lower_message(const Stmt& statement) {
  const Override placed(code_.placement, Emitter::elided);
  // Each value is copied, so that it has the type to show, and no later call changes it.
  const auto value_now = [&](const ExprPtr& value) {
    return value ? snapshot(evaluate(value), value->type, statement.span) : Operand{};
  };
  const Operand condition =
      statement.value && statement.parts.size() == 1 && !statement.parts[0].value
          ? evaluate(statement.value)
          : value_now(statement.value);
  Message message;
  for (const auto& [text, value, in_place] : statement.parts) {
    const bool stays = in_place && !memory_.is_machine_register(*value->place.variable);
    message.parts.push_back({text, stays ? locate(*value) : value_now(value)});
  }
  code_.emit({.op = statement.value ? Op::assert_nonzero : Op::print,
              .type = condition.type,
              .a = condition,
              .target = static_cast<std::int32_t>(kernel_.messages.size()),
              .span = statement.span});
  kernel_.messages.push_back(std::move(message));
}

void Lowering::lower_exit(const Stmt& exit) {
  const int first = code_.here();
  if (exit.value) assign(exit);
  resume_after_transfer(first);
  const Enclosure::Kind goal =
      exit.kind == Stmt::Kind::leave_loop ? Enclosure::Kind::loop : Enclosure::Kind::function;
  auto enclosure = enclosures_.rbegin();
  for (;; ++enclosure) {
    if (enclosure->on_leaving) code_.emit(*enclosure->on_leaving);
    if (enclosure->kind == goal) break;
  }
  enclosure->exits.push_back(jump(exit.span));
  ++open_exits_;
}

void Lowering::close_enclosure() {
  for (const int exit : enclosures_.back().exits) {
    int next = exit + 1;
    while (next < code_.here() && (kernel_.code[next].op == Op::end_phase ||
                                   code_.facts()[next].purpose == Purpose::rejoin))
      ++next;
    if (next == code_.here()) code_.facts()[exit].purpose = Purpose::elided;
    code_.land(exit);
  }
  open_exits_ -= enclosures_.back().exits.size();
  enclosures_.pop_back();
}

void Lowering::lower_parallel(const Stmt& parallel) {
  ThreadPlan::Parallel plan{parallel.span, code_.condition_depth, enclosing_branches_};
  int fork = code_.here();
  for (const StmtPtr& branch : parallel.body) code_.emit({.op = Op::fork, .span = branch->span});
  code_.emit({.op = Op::join, .span = parallel.span});
  const int over = jump(parallel.span, Purpose::elided);
  const Override depth(enclosing_branches_, enclosing_branches_ + 1);
  const Override beside(code_.in_microthread, true);
  int microthreads = static_cast<int>(parallel.body.size());
  for (const StmtPtr& branch : parallel.body) {
    code_.land(fork++);
    plan.branches.push_back(lower_thread(*branch, branch->span, microthreads));
  }
  code_.land(over);
  microthreads_ = std::max(microthreads_, microthreads);
  threads_.parallels.push_back(std::move(plan));
}

void Lowering::lower_spawn(const Stmt& spawn) {
  const int start = code_.emit({.op = Op::spawn, .span = spawn.span});
  const int over = jump(spawn.span, Purpose::elided);
  code_.land(start);
  threads_.spawned.push_back(lower_thread(*spawn.body[0], spawn.span, threads_.microthreads));
  code_.land(over);
}

/// Adds to `microthreads` those that the thread's descendants take.
ThreadPlan::Thread Lowering::lower_thread(const Stmt& body, const Span& span, int& microthreads) {
  const Override<Loop*> loop(loop_, nullptr);
  const Override counted(code_.in_counted_loop, false);
  const Override descendants(microthreads_, 0);
  const int begin = code_.here();
  registers_.keep_apart([&] { lower(body); });
  code_.emit({.op = Op::end, .span = span});
  microthreads += microthreads_;
  return {begin, code_.here(), span};
}

int Lowering::jump(const Span& span, Purpose purpose) {
  return code_.emit({.op = Op::jump, .span = span}, {purpose});
}

int Lowering::jump_unless(const ExprPtr& condition, const Span& span, Construct construct) {
  const int first = code_.here();
  const Operand outcome = evaluate(condition);
  const bool compares = condition->kind == Expr::Kind::operation && is_comparison(condition->op);
  if (compares && code_.placement != Emitter::elided) code_.facts().back().purpose = Purpose::test;
  resume_after_transfer(first);
  return code_.emit({.op = Op::jump_if_zero, .type = condition->type, .a = outcome, .span = span},
                    {.construct = construct,
                     .compares = compares,
                     .inverted = compares && condition->op == Op::not_equal});
}

}  // namespace weft::tungsten
