#include "image/kernel.hpp"

#include <algorithm>

#include "machine/machine_spec.hpp"

namespace weft {

std::vector<std::int32_t> targets_of(const Kernel& kernel, const Instruction& instruction) {
  if (has_code_target(instruction.op)) return {instruction.target};
  std::vector<std::int32_t> targets;
  if (instruction.op == Op::jump_through) targets = kernel.jump_table;
  for (int i = 0; instruction.op == Op::next_task && i < std::ssize(kernel.tasks); ++i) {
    if ((instruction.a.value >> i & 1) == 0) continue;
    targets.insert(targets.end(), {kernel.tasks[i].entry, kernel.tasks[i].control_entry});
  }
  std::erase(targets, -1);
  return targets;
}

void reserve_latches(Kernel& kernel, const MachineSpec& machine) {
  if (kernel.operations.empty()) return;
  // A long descriptor may turn out to be asynchronous.
  const bool overlaps =
      std::ranges::any_of(kernel.operations, [](const VectorOperation& operation) {
        return operation.asynchronous || operation.long_descriptors() > 0;
      });
  kernel.first_microthread = kernel.threads;
  if (overlaps) kernel.threads += machine.core.microthreads;
  kernel.registers.insert(kernel.registers.begin(), std::size_t{latch_words} * kernel.threads, 0);
  kernel.latches = -static_cast<std::int32_t>(kernel.registers.size());
}

}  // namespace weft
