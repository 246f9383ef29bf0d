// Starting tasks, and the instructions that change which of them are ready.
#include "fabric/core/datapath.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::fabric {
namespace {

void start_task(Datapath& path, const Decoded& next_task, int index) {
  const Task& task = path.frame.kernel().tasks[index];
  if (next_task.contested && task.trigger == Task::Trigger::wavelet)
    check_queues_unshared(path, {1, {Operand{Operand::Kind::socket, Type::raw, task.socket}}});
  path.steered_by(index);
  if (const Offset trigger = path.gates.trigger_of(task); trigger != 0) {
    if (path.probe() != nullptr) path.probe()->start_task(trigger);
    if (task.trigger == Task::Trigger::wavelet) path.count(next_task);
    const Bits payload = path.receive(path.tile.queue(trigger));
    if (task.argument.kind == Operand::Kind::direct) path.frame.write(task.argument, payload);
  } else {
    path.tile.tasks().active &= ~(1U << index);
  }
  path.threads().note_read(path.running);
  path.time += next_task.cycles;
  path.thread().pc = task.entry;
}

}  // namespace

Tick run_next_task(Datapath& path, const Decoded& instruction) {
  if (const Tick ready = path.gates.any_task_ready(instruction); ready > path.time) return ready;
  for (const int task : tasks_of(instruction)) {
    const Tick ready = path.gates.task_ready(task);
    if (unknown_at(path.time, ready)) break;  // It would go before those that are ready.
    if (ready > path.time) continue;
    start_task(path, instruction, task);
    return advanced;
  }
  return path.time;
}

void change_task(const Datapath& path, const Instruction& instruction) {
  const std::int64_t task = as_integer(instruction.a.type, path.frame.read(instruction.a));
  const std::int64_t count = std::ssize(path.frame.kernel().tasks);
  if (task < 0 || task >= count)
    throw Fault{.kind = Fault::Kind::index, .value = task, .bound = count, .text = "tasks"};
  path.steered_by(task);
  auto& [active, blocked] = path.tile.tasks();
  if (instruction.op == Op::activate) active |= 1U << task;
  if (instruction.op == Op::block) blocked |= 1U << task;
  if (instruction.op == Op::unblock) blocked &= ~(1U << task);
}

}  // namespace weft::fabric
