#include "languages/csl/evaluate/recursion.hpp"

#include <ranges>

#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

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

void require_room(Unit& unit, std::size_t words) {
  const Value has_room = call_support(unit, "stack_has_room", {unit.word(words)});
  std::vector<Message>& messages = unit.builder.kernel.messages;
  messages.push_back({{{.text = "the recursion is too deep for its stack"}}});
  unit.code().emit({.op = Op::assert_nonzero,
                    .a = operand_of(unit, has_room),
                    .target = static_cast<std::int32_t>(messages.size() - 1)},
                   Purpose::elided);
}

}  // namespace

std::set<const Node*> find_recursive_calls(const Unit& unit) {
  std::set<const Node*> found;
  const auto search = [&](const Instance& caller) {
    for (const auto& [callee, call] : caller.callees) {
      if (leads_to(callee, &caller)) found.insert(call);
    }
  };
  for (const Instance& instance : unit.instances) search(instance);
  for (const auto& [type, convention] : unit.conventions) search(convention);
  return found;
}

Value keeping_registers(Unit& unit, const std::function<Value()>& call) {
  if (unit.instance == nullptr || !unit.recursive_calls.contains(unit.at)) return call();
  if (unit.instance->has_memory) {
    unit.fail(Code{"csl-unsupported"},
              "recursion is not supported where a local variable is an array, or has its address "
              "taken");
  }
  std::vector<Operand> kept = unit.builder.temporary_words();
  kept.push_back(unit.instance->return_to);
  require_room(unit, kept.size());
  for (const Operand& word : kept) call_support(unit, "push", {{unit.types.u16, Computed{word}}});
  Value result = call();
  for (const Operand& word : std::views::reverse(kept))
    unit.code().move(word, operand_of(unit, call_support(unit, "pop", {})));
  return result;
}

}  // namespace weft::csl
