#include "languages/csl/lower/stack.hpp"

#include <algorithm>

#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

constexpr std::int64_t bytes_for_recursion = 8192;

bool leads_to(const Instance* from, const Instance* goal) {
  std::set<const Instance*> seen{from};
  for (std::vector waiting{from}; !waiting.empty() && !seen.contains(goal);) {
    const Instance* caller = waiting.back();
    waiting.pop_back();
    for (const auto& [callee, call] : caller->callees) {
      if (seen.insert(callee).second) waiting.push_back(callee);
    }
  }
  return seen.contains(goal);
}

// It grows upward. Both of these are pointers.
Operand top_of_stack(Unit& unit) {
  return direct(MachineType::u16, named_registers(unit, "stack", 2));
}
Operand end_of_stack(Unit& unit) { return direct(MachineType::u16, top_of_stack(unit).value + 1); }

/// A real compiler moves its stack pointer as part of the call, so none of this costs anything.
void grow(Unit& unit, Operand bytes) {
  Builder& code = unit.code();
  const auto work_out = [&](Op op, Operand a, Operand b) {
    return code.compute(op, MachineType::u16, {a, b}, Purpose::elided);
  };
  const Operand top = top_of_stack(unit);
  const Operand fits =
      work_out(Op::less_equal, bytes, work_out(Op::subtract, end_of_stack(unit), top));
  code.emit_with({{{.text = "the calls are nested too deep for the PE's stack"}}},
                 {.op = Op::assert_nonzero, .a = fits}, Purpose::elided);
  code.move(top, work_out(Op::add, top, bytes), Purpose::elided);
}

}  // namespace

bool plan_for_recursion(const Unit& unit, StackPlan& plan) {
  const std::size_t before = plan.recursive_calls.size();
  const auto search = [&](const Instance& caller) {
    for (const auto& [callee, call] : caller.callees) {
      if (!leads_to(callee, &caller)) continue;
      plan.recursive_calls.insert(call);
      plan.recursive_functions.insert(caller.function.declaration);
    }
  };
  for (const Instance& instance : unit.instances) search(instance);
  for (const auto& [type, convention] : unit.conventions) search(convention);
  return plan.recursive_calls.size() > before;
}

void with_share_of_stack(Unit& unit, const Node& function, const std::function<void()>& body) {
  Stack& stack = unit.stack;
  if (!stack.plan.takes_all_arrays && !stack.plan.recursive_functions.contains(&function))
    return body();
  // Its size is known only after the body, so the code reads that from a register.
  const Operand size = direct(MachineType::u16, unit.builder.permanent(1));
  Stack::Share share{unit.builder.temporary(MachineType::u16)};
  unit.code().move(share.start, top_of_stack(unit), Purpose::elided);
  grow(unit, size);
  const Scoped own(stack.share, &share);
  body();
  unit.code().move(top_of_stack(unit), share.start, Purpose::elided);
  unit.builder.word(size.value) = static_cast<Word>(share.bytes);
  stack.largest_share = std::max(stack.largest_share, share.bytes);
  stack.all_shares += share.bytes;
}

void place_on_stack(Unit& unit, Variable& variable) {
  Stack::Share& share = *unit.stack.share;
  variable.on_stack = {share.start, share.bytes};
  share.bytes += (variable.type->bytes + 3) / 4 * 4;
}

Value keeping_registers(Unit& unit, const std::function<Value()>& call) {
  if (unit.instance == nullptr || !unit.stack.plan.recursive_calls.contains(unit.at)) return call();
  std::vector<Operand> kept = unit.builder.temporary_words();
  kept.push_back(unit.instance->return_to);
  const std::int64_t bytes = (std::ssize(kept) + 1) / 2 * 4;
  const Operand top = top_of_stack(unit);
  const auto place = [&](std::int64_t i) {
    return Place{.type = unit.types.u16, .pointer = top, .offset = 2 * i - bytes};
  };
  grow(unit, immediate(top.type, bytes));
  for (std::int64_t i = 0; const Operand& word : kept)
    store(unit, place(i++), {unit.types.u16, Computed{word}});
  Value result = call();
  for (std::int64_t i = 0; const Operand& word : kept)
    unit.code().move(word, operand_of(unit, load(unit, place(i++))));
  unit.code().emit({.op = Op::subtract,
                    .type = top.type,
                    .destination = top,
                    .a = top,
                    .b = immediate(top.type, bytes)},
                   Purpose::elided);
  return result;
}

void reserve_stack(Unit& unit, Kernel& kernel) {
  const Stack& stack = unit.stack;
  const bool recurses = !stack.plan.recursive_calls.empty();
  if (!recurses && stack.all_shares == 0) return;
  const std::int64_t start = (std::ssize(kernel.memory) + 1) / 2 * 4;
  const std::int64_t left =
      2 * std::min<std::int64_t>(unit.program.machine.core.memory_words - kernel.code_words,
                                 addressable_words - 1) -
      start;
  if (stack.largest_share > left) {
    fail(Code{"csl-memory"}, {kernel.source},
         "the local arrays of one function take {} bytes, and only {} of the PE's are left",
         stack.largest_share, std::max<std::int64_t>(left, 0));
  }
  const std::int64_t end =
      start + std::min(left, stack.all_shares + (recurses ? bytes_for_recursion : 0));
  kernel.memory.resize(end / 2);
  kernel.registers.end()[top_of_stack(unit).value] = static_cast<Word>(start);
  kernel.registers.end()[end_of_stack(unit).value] = static_cast<Word>(end);
}

}  // namespace weft::csl
