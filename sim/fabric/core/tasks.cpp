// Starting tasks, and the instructions that change which of them are ready.
#include <bit>

#include "fabric/core/datapath.hpp"
#include "fabric/core/shake.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::fabric {
namespace {

/// Ends the watch of the first queue that is empty, and returns that queue.
int take_emptied_queue(const Datapath& path) {
  for (const bool output : {false, true}) {
    std::uint32_t& watched = path.tile.tasks().watched[output ? 1 : 0];
    for (const int socket : SetBits{watched}) {
      if (path.gates.empty_from(socket, output, path.time) > path.time) continue;
      watched &= ~(1U << socket);
      const Offset sent = output ? path.tile.sockets()[socket].output : 0;
      if (sent != 0 && path.probe() != nullptr) path.probe()->await_room(sent);
      return socket + (output ? output_side : 0);
    }
  }
  __builtin_unreachable();
}

void start_task(Datapath& path, const Decoded& next_task, int index) {
  const Task& task = path.frame.kernel().tasks[index];
  if (next_task.contested && task.trigger == Task::Trigger::wavelet)
    check_queues_unshared(path, {1, {Operand{Operand::Kind::socket, Type::raw, task.socket}}});
  path.steered_by(index);
  std::int32_t entry = task.entry;
  std::optional<Bits> argument;
  if (const Offset trigger = path.gates.trigger_of(task); trigger != 0) {
    if (path.probe() != nullptr) path.probe()->start_task(trigger);
    if (task.trigger == Task::Trigger::wavelet) path.count(next_task);
    entry = entry_for(task, path.tile.queue(trigger).head());
    argument = path.receive(path.tile.queue(trigger));
  } else if (task.trigger == Task::Trigger::emptied) {
    argument = take_emptied_queue(path);
    path.steered_by(*argument);
  } else {
    path.tile.tasks().active &= ~(1U << index);
  }
  if (argument && task.argument.kind == Operand::Kind::direct)
    path.frame.write(task.argument, *argument);
  TaskBits& bits = path.tile.tasks();
  bits.latest = entry == task.entry ? index : control_task;
  if (entry == task.entry) bits.started |= 1U << index;
  path.threads().note_read(path.running);
  path.time += next_task.cycles;
  path.thread().pc = entry;
}

/// Throws unless the index is that of a task or, if those are allowed, of a microthread.
void check_task(const Datapath& path, std::int64_t index, bool or_microthread) {
  const std::int64_t count = std::ssize(path.frame.kernel().tasks);
  if (or_microthread && index >= max_tasks) {
    const int microthreads = path.machine.core.microthreads;
    if (index - max_tasks < microthreads) return;
    throw Fault{.kind = Fault::Kind::index,
                .value = index - max_tasks,
                .bound = microthreads,
                .text = "microthreads"};
  }
  if (index < 0 || index >= count)
    throw Fault{.kind = Fault::Kind::index, .value = index, .bound = count, .text = "tasks"};
}

void set_bit(std::uint32_t& bits, std::int64_t index, bool value) {
  bits = (bits & ~(1U << index)) | std::uint32_t{value} << index;
}

void change_task(const Datapath& path, Op op, std::int64_t index) {
  check_task(path, index, op != Op::activate);
  TaskBits& tasks = path.tile.tasks();
  if (op == Op::activate) return set_bit(tasks.active, index, true);
  set_bit(index < max_tasks ? tasks.blocked : tasks.blocked_microthreads, index % max_tasks,
          op == Op::block);
}

std::int64_t steering_integer(const Datapath& path, const Operand& operand) {
  const Bits bits = path.frame.read(operand);
  path.steered_by(bits);
  return as_integer(operand.type, bits);
}

/// The socket of the queue that an instruction names, and whether it is its output.
std::pair<int, bool> named_queue(const Datapath& path, const Instruction& instruction) {
  const std::int64_t queue = steering_integer(path, instruction.a);
  const bool output = queue >= output_side;
  const std::int64_t socket = queue - (output ? output_side : 0);
  const auto count = std::min<std::int64_t>(std::ssize(path.frame.kernel().sockets), max_colors);
  if (socket < 0 || socket >= count)
    throw Fault{.kind = Fault::Kind::index, .value = socket, .bound = count, .text = "colors"};
  return {static_cast<int>(socket), output};
}

bool is_full(const Datapath& path, int socket, bool output) {
  const Operand channel{Operand::Kind::socket, Type::raw, socket};
  if (output) return !path.gates.output(channel).tail().has_room_by(path.time);
  const std::vector<Buffer>& buffers = path.tile.plan->floor->buffers;
  const int depth =
      std::ranges::find(buffers, path.tile.sockets()[socket].input, &Buffer::queue)->empty.depth;
  return path.gates.input(channel).behind_head(std::max(depth - 1, 0)).has_arrived_by(path.time);
}

/// Which of these tasks has the first claim to start. A shaken run draws a lot for each, so that
/// any two come in either order equally often, whichever others are ready.
int first_in_turn(const Datapath& path, std::uint32_t tasks) {
  const std::optional<std::uint64_t>& seed = path.moment.world->setup->shake;
  if (!seed) {
    const auto next = static_cast<int>(path.tile.tasks().next_in_turn);
    return (next + std::countr_zero(std::rotr(tasks, next))) % max_tasks;
  }
  const std::uint64_t draw = shake_hash(~*seed, path.moment.pe, path.clock());
  const auto lot = [&](int task) { return shake_hash(draw, path.moment.pe, task); };
  int first = std::countr_zero(tasks);
  for (const int task : SetBits{tasks}) {
    if (lot(task) < lot(first)) first = task;
  }
  return first;
}

}  // namespace

Tick run_next_task(Datapath& path, const Decoded& instruction) {
  TaskBits& bits = path.tile.tasks();
  // Whether an input queue is empty in a cycle is not known until the router has got there.
  if (bits.watched[0] != 0 && path.time > path.moment.now) return path.time;
  if (const Tick ready = path.gates.any_task_ready(instruction, path.time); ready > path.time)
    return ready;

  const std::uint32_t candidates = path.gates.candidate_tasks(instruction);
  for (std::uint32_t rank : {candidates & bits.urgent, candidates & ~bits.urgent}) {
    while (rank != 0) {
      const int task = first_in_turn(path, rank);
      set_bit(rank, task, false);
      const Tick ready = path.gates.task_ready(task, path.time);
      if (unknown_at(path.time, ready))
        return path.time;  // It would go before those that are ready.
      if (ready > path.time) continue;
      bits.next_in_turn = (task + 1) % max_tasks;
      start_task(path, instruction, task);
      return advanced;
    }
  }
  return path.time;
}

void change_task(const Datapath& path, const Instruction& instruction) {
  if (instruction.op == Op::watch_queue) {
    const auto [socket, output] = named_queue(path, instruction);
    return set_bit(path.tile.tasks().watched[output ? 1 : 0], socket, true);
  }
  const std::int64_t index = steering_integer(path, instruction.a);
  if (instruction.op != Op::set_urgent) return change_task(path, instruction.op, index);
  check_task(path, index, false);
  set_bit(path.tile.tasks().urgent, index, steering_integer(path, instruction.b) != 0);
}

void take_action(const Datapath& path, Word word) {
  const Word deed = word & ~action::task_bits;
  if (deed != action::activate && deed != action::unblock) return;
  change_task(path, deed == action::activate ? Op::activate : Op::unblock,
              word & action::task_bits);
}

Tick run_read_queue(Datapath& path, const Decoded& instruction) {
  if (path.time > path.moment.now) return path.time;  // The router may yet change the answer.
  const auto [socket, output] = named_queue(path, instruction);
  const Bits answer = path.gates.empty_from(socket, output, path.time) <= path.time ? 1
                      : is_full(path, socket, output)                               ? 2
                                                                                    : 0;
  path.steered_by(answer);
  path.frame.write(instruction.destination, answer);
  path.count(instruction);
  return path.retire(instruction.cycles);
}

}  // namespace weft::fabric
