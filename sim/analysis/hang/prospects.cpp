#include "analysis/hang/prospects.hpp"

#include <deque>

#include "fabric/core/gates.hpp"

namespace weft::analysis {
namespace {

bool may_go_on(const Instruction& instruction) {
  const bool endless =
      instruction.op == Op::step_range && instruction.b.kind == Operand::Kind::none;
  return instruction.op != Op::jump && instruction.op != Op::end &&
         instruction.op != Op::next_task && !endless;
}

void add_channel(const Kernel& kernel, const Operand& operand, Prospect::Channels& channels) {
  if (operand.kind == Operand::Kind::socket) channels.sockets.insert(operand.value);
  if (operand.kind == Operand::Kind::fifo) channels.fifos.insert(operand.value);
  if (operand.kind != Operand::Kind::descriptor) return;
  for (const DescriptorShape& shape : kernel.shapes) add_channel(kernel, shape.channel, channels);
}

void add_deeds(const Kernel& kernel, const Instruction& instruction, const MachineSpec& machine,
               Prospect& prospect) {
  for (const Operand& source : instruction.sources()) add_channel(kernel, source, prospect.takes);
  if (instruction.op != Op::flip) add_channel(kernel, instruction.destination, prospect.gives);
  for (const int index : fabric::tasks_of(instruction)) {
    const Task& task = kernel.tasks[index];
    if (task.trigger == Task::Trigger::wavelet) prospect.takes.sockets.insert(task.socket);
    if (task.trigger == Task::Trigger::teardown) prospect.takes_teardowns = true;
  }
  const Rewrites rewrites = rewrites_of(kernel, instruction, machine);
  const auto offer = [&](const Instruction*& nearest) {
    if (nearest == nullptr) nearest = &instruction;
  };
  if (rewrites.recolors_inputs()) offer(prospect.recolors_input);
  if (rewrites.recolors_outputs()) offer(prospect.recolors_output);
  for (const int color : fabric::SetBits{rewrites.routes}) offer(prospect.writes_route[color]);
}

}  // namespace

/// The search is breadth first, so that of several writes the nearest is named.
const Prospect& Prospects::from(const Kernel& kernel, int pc) {
  const auto [entry, is_new] = known_.try_emplace(&kernel.code[pc]);
  if (!is_new) return entry->second;
  std::vector<bool> seen(kernel.code.size());
  for (std::deque<int> open{pc}; !open.empty(); open.pop_front()) {
    const int at = open.front();
    if (at < 0 || at >= std::ssize(seen) || seen[at]) continue;
    seen[at] = true;
    const Instruction& instruction = kernel.code[at];
    add_deeds(kernel, instruction, machine_, entry->second);
    if (has_code_target(instruction.op)) open.push_back(instruction.target);
    for (const int task : fabric::tasks_of(instruction)) open.push_back(kernel.tasks[task].entry);
    if (may_go_on(instruction)) open.push_back(at + 1);
  }
  return entry->second;
}

}  // namespace weft::analysis
