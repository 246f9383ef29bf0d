#include "languages/csl/lower/habits.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace weft::csl {
namespace {

using linking::Facts;

/// A function of no more instructions is inlined wherever it is called. That is about LLVM's limit.
constexpr int most_inlined_instructions = 45;

/// A call is a `spend` and then a jump.
void inline_calls(const Kernel& kernel, std::span<const Routine> routines, std::span<Facts> facts) {
  std::map<std::int32_t, std::vector<std::size_t>> calls_of;
  for (std::size_t at = 0; at + 1 < kernel.code.size(); ++at) {
    if (kernel.code[at].op == Op::spend && kernel.code[at + 1].op == Op::jump)
      calls_of[kernel.code[at + 1].target].push_back(at);
  }
  for (const auto& [entry, exit, may_be_inlined] : routines) {
    const std::vector<std::size_t>& calls = calls_of[entry];
    const auto size =
        std::ranges::count_if(facts.subspan(entry, exit - entry), [](const Facts& it) {
          return it.purpose != linking::Purpose::elided && it.purpose != linking::Purpose::rename;
        });
    if (!may_be_inlined || (calls.size() > 1 && size > most_inlined_instructions)) continue;
    for (const std::size_t call : calls) facts[call].purpose = linking::Purpose::elided;
    facts[exit].purpose = linking::Purpose::way_back;
  }
}

/// From the end, so that the jump that closes a loop comes before its body.
void keep_constants_out_of_loops(const Kernel& kernel, std::span<Facts> facts) {
  auto top = static_cast<std::int32_t>(kernel.code.size());
  for (std::int32_t at = top; at-- > 0;) {
    const Instruction& instruction = kernel.code[at];
    const bool is_call = at > 0 && kernel.code[at - 1].op == Op::spend;
    if (has_code_target(instruction.op) && instruction.target <= at && !is_call &&
        kernel.code[instruction.target].op != Op::next_task)
      top = std::min(top, instruction.target);
    // The id of a task fits in any instruction that names one.
    const bool names_task = instruction.op == Op::activate || instruction.op == Op::block ||
                            instruction.op == Op::unblock;
    facts[at].constants_loaded = at >= top || names_task;
  }
}

/// A DSD that is declared `var`, but is only ever given constants, is as good as a constant.
void fold_descriptors(const Kernel& kernel, std::span<Facts> facts) {
  std::unordered_set<std::int32_t> computed;
  for (const Instruction& it : kernel.code) {
    const bool sets_constant = it.op == Op::move && it.a.kind == Operand::Kind::immediate;
    if (it.destination.kind == Operand::Kind::direct && !sets_constant)
      computed.insert(it.destination.value);
  }
  const auto is_computed = [&](const VectorOperand& operand) {
    for (int word = 0; word < operand.descriptor_words; ++word) {
      if (computed.contains(operand.descriptor + word)) return true;
    }
    return false;
  };
  for (std::size_t at = 0; at < kernel.code.size(); ++at) {
    if (kernel.code[at].op != Op::begin_operation || facts[at].repointed == 0) continue;
    const VectorOperation& operation = kernel.operations[kernel.code[at].target];
    const auto count = static_cast<int>(std::ranges::count_if(operation.sources, is_computed)) +
                       (is_computed(operation.destination) ? 1 : 0);
    facts[at].repointed = std::min(facts[at].repointed, count);
  }
}

}  // namespace

void apply_habits(const Kernel& kernel, std::span<const Routine> routines, std::span<Facts> facts) {
  for (std::size_t at = 0; at < facts.size(); ++at)
    facts[at].starts_routine = kernel.code[at].op == Op::next_task;
  for (const Routine& routine : routines) facts[routine.entry].starts_routine = true;
  inline_calls(kernel, routines, facts);
  keep_constants_out_of_loops(kernel, facts);
  fold_descriptors(kernel, facts);
}

}  // namespace weft::csl
