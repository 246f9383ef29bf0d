#include "languages/csl/lower/stack.hpp"

#include <algorithm>

#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

/// How deep recursion goes is not known. It gets so many bytes, and room for its arrays so often.
constexpr std::int64_t bytes_for_recursion = 8192;
constexpr std::int64_t arrays_for_recursion = 32;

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

/// The bytes of the deepest chain of calls that passes no function twice.
std::int64_t depth_of(const Stack& stack) {
  std::map<const Instance*, std::int64_t> bytes;
  for (const Stack::Share& share : stack.shares) bytes[share.owner] = share.bytes;
  std::map<const Instance*, std::int64_t> depths;
  const std::function<std::int64_t(const Instance*)> from = [&](const Instance* caller) {
    if (!depths.try_emplace(caller, 0).second) return depths[caller];
    std::int64_t below = 0;
    for (const auto& [callee, call] : caller->callees) below = std::max(below, from(callee));
    return depths[caller] = bytes[caller] + below;
  };
  std::int64_t deepest = 0;
  for (const Stack::Share& share : stack.shares) {
    if (share.owner != nullptr) {
      deepest = std::max(deepest, from(share.owner));
      continue;
    }
    deepest = std::max(deepest, share.bytes);
    for (const Instance* callee : share.callees)
      deepest = std::max(deepest, share.bytes + from(callee));
  }
  return deepest;
}

// It grows upward. Both of these are pointers.
Operand top_of_stack(Unit& unit) {
  return direct(MachineType::u16, named_registers(unit, "stack", 2));
}
Operand end_of_stack(Unit& unit) { return direct(MachineType::u16, top_of_stack(unit).value + 1); }

/// A real compiler moves its stack pointer as part of the call, so none of this costs anything.
void grow(Unit& unit, Operand bytes) {
  Builder& code = unit.code();
  const Operand top = top_of_stack(unit);
  const Operand fits = free_step(unit, Op::less_equal, bytes,
                                 free_step(unit, Op::subtract, end_of_stack(unit), top));
  code.emit_with({{{.text = "the calls are nested too deep for the stack"}}},
                 {.op = Op::assert_nonzero, .a = fits}, Purpose::elided);
  code.move(top, free_step(unit, Op::add, top, bytes), Purpose::elided);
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
  Stack::Share& share = stack.shares.emplace_back(
      Stack::Share{unit.builder.temporary(MachineType::u16), unit.instance});
  unit.code().move(share.start, top_of_stack(unit), Purpose::elided);
  grow(unit, size);
  const Scoped own(stack.share, &share);
  body();
  unit.code().move(top_of_stack(unit), share.start, Purpose::elided);
  unit.builder.word(size.value) = static_cast<Word>(share.bytes);
}

void place_on_stack(Unit& unit, Variable& variable) {
  Stack::Share& share = *unit.stack.share;
  variable.on_stack = {share.start, share.taken};
  share.taken += (variable.type->bytes + 3) / 4 * 4;
  share.bytes = std::max(share.bytes, share.taken);
}

void keeping_registers(Unit& unit, const std::function<void()>& call) {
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
  call();
  for (std::int64_t i = 0; const Operand& word : kept)
    unit.code().move(word, operand_of(unit, load(unit, place(i++))));
  unit.code().emit({.op = Op::subtract,
                    .type = top.type,
                    .destination = top,
                    .a = top,
                    .b = immediate(top.type, bytes)},
                   Purpose::elided);
}

void reserve_stack(Unit& unit, Kernel& kernel) {
  if (unit.stack.shares.empty()) return;
  const std::int64_t start = (std::ssize(kernel.memory) + 1) / 2 * 4;
  const std::int64_t top =
      2 * std::min<std::int64_t>(unit.program.machine.core.memory_words - kernel.code_words,
                                 addressable_words - 1);
  const std::int64_t depth = depth_of(unit.stack);
  if (start + depth > top) {
    fail(Code{"csl-memory"}, {kernel.source},
         "the data takes {} bytes and the stack {} more, but the code leaves only {}", start, depth,
         top);
  }
  const bool recurses = !unit.stack.plan.recursive_calls.empty();
  const std::int64_t end = std::min(
      top, start + (recurses ? bytes_for_recursion + arrays_for_recursion * depth : depth));
  kernel.memory.resize(end / 2);
  kernel.registers.end()[top_of_stack(unit).value] = static_cast<Word>(start);
  kernel.registers.end()[end_of_stack(unit).value] = static_cast<Word>(end);
}

}  // namespace weft::csl
