#include "analysis/hang/prospects.hpp"

#include <deque>

#include "fabric/core/gates.hpp"

namespace weft::analysis {
namespace {

bool may_go_on(const Instruction& instruction) {
  const bool endless =
      instruction.op == Op::step_range && instruction.b.kind == Operand::Kind::none;
  return falls_through(instruction.op) && !endless;
}

void add_channel(const Kernel& kernel, const Operand& operand, Prospect::Channels& channels) {
  if (operand.kind == Operand::Kind::socket) channels.sockets.insert(operand.value);
  if (operand.kind == Operand::Kind::fifo) channels.fifos.insert(operand.value);
  if (operand.kind != Operand::Kind::descriptor) return;
  for (const DescriptorShape& shape : kernel.shapes) add_channel(kernel, shape.channel, channels);
}

/// Its descriptors may name any.
void add_every_channel(const Kernel& kernel, Prospect& prospect) {
  for (int socket = 0; socket < std::ssize(kernel.sockets); ++socket) {
    if (kernel.sockets[socket].input) prospect.takes.sockets.insert(socket);
    if (kernel.sockets[socket].output) prospect.gives.sockets.insert(socket);
  }
  for (const VectorFifo& fifo : kernel.vector_fifos) {
    prospect.takes.fifos.insert(fifo.fifo);
    prospect.gives.fifos.insert(fifo.fifo);
  }
}

void add_deeds(const Kernel& kernel, const Instruction& instruction, const MachineSpec& machine,
               Prospect& prospect) {
  for (const Operand& source : instruction.sources()) add_channel(kernel, source, prospect.takes);
  if (instruction.op != Op::flip) add_channel(kernel, instruction.destination, prospect.gives);
  if (instruction.op == Op::run_operation) add_every_channel(kernel, prospect);
  for (const int index : fabric::tasks_of(instruction)) {
    const Task& task = kernel.tasks[index];
    if (!task.can_start()) continue;
    if (task.trigger == Task::Trigger::wavelet) prospect.takes.sockets.insert(task.socket);
    if (task.trigger == Task::Trigger::teardown) prospect.takes_teardowns = true;
  }
  const Rewrites rewrites = rewrites_of(kernel, instruction, machine);
  const auto offer = [&](const Instruction*& nearest) {
    if (nearest == nullptr) nearest = &instruction;
  };
  if (rewrites.recolors_inputs()) offer(prospect.recolors_input);
  if (rewrites.recolors_outputs()) offer(prospect.recolors_output);
  for (const int color : fabric::SetBits{rewrites.routes | rewrites.teardowns})
    offer(prospect.writes_route[color]);
}

}  // namespace

/// A microthread ends with its operation.
const Prospect& Prospects::of(const Kernel& kernel, const ThreadState& thread) {
  if (thread.microthread < 0) return from(kernel, thread.pc);
  Prospect& prospect = of_microthreads_[{thread.sockets, thread.fifos}];
  for (std::size_t i = 0; i < thread.sockets.size(); ++i) {
    Prospect::Channels& channels = i == 0 ? prospect.gives : prospect.takes;
    if (thread.sockets[i] >= 0) channels.sockets.insert(thread.sockets[i]);
    if (thread.fifos[i] >= 0) channels.fifos.insert(thread.fifos[i]);
  }
  return prospect;
}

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
    for (const std::int32_t target : targets_of(kernel, instruction)) open.push_back(target);
    if (may_go_on(instruction)) open.push_back(at + 1);
  }
  return entry->second;
}

}  // namespace weft::analysis
