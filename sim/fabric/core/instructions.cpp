// The scalar instructions that are too rare, or too long, for the pipeline's own loop.
#include <cstring>

#include "fabric/core/datapath.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::fabric {
namespace {

std::string format_message(const Frame& frame, int message) {
  std::string text;
  for (const Message::Part& part : frame.kernel().messages[message].parts) {
    text += part.text;
    if (part.value.kind == Operand::Kind::none) continue;
    text += value_text(part.value.type, frame.read(part.value));
  }
  return text;
}

void end_phase(const Datapath& path, const Instruction& instruction) {
  PhasePass pass{path.moment.pe, path.running, instruction.target, 0, path.clock()};
  std::memcpy(&pass.start, path.frame.at(instruction.a.value), sizeof pass.start);
  PhaseClock& phase = path.tile.phases()[pass.phase];
  ++phase.passes;
  phase.last = pass.end - pass.start;
  phase.total += phase.last;
  if (path.probe() != nullptr) path.probe()->end_phase(pass);
}

void jump_through(Datapath& path, const Decoded& instruction) {
  const std::vector<std::int32_t>& table = path.frame.kernel().jump_table;
  const Bits index = path.frame.read(instruction.a);
  if (index >= table.size() || table[index] < 0)
    throw Fault{.kind = Fault::Kind::jump, .value = as_integer(instruction.a.type, index)};
  path.steered_by(index);
  path.count(instruction);
  path.time += instruction.cycles;
  path.thread().pc = table[index];
}

}  // namespace

void check_queues_unshared(const Datapath& path, const Channels& channels) {
  const std::vector<Socket>& sockets = path.frame.kernel().sockets;
  for (const int other : SetBits{path.tile.core().runnable & ~thread_bit(path.running)}) {
    const auto check = [&](const Operand& mine, const Operand& theirs, auto queue) {
      if (!is_socket(mine) || !is_socket(theirs)) return;
      const std::optional<QueueId>& id = sockets[mine.value].*queue;
      if ((id && id == sockets[theirs.value].*queue) ||
          (queue == &Socket::input && path.gates.share_input(mine, theirs))) {
        throw Fault{.kind = Fault::Kind::queue_shared,
                    .other_pc = path.threads().pc(other),
                    .text = sockets[mine.value].name};
      }
    };
    const Channels rival = path.threads().channels(other);
    check(channels.destination, rival.destination, &Socket::output);
    for (const Operand& mine : channels.sources) {
      for (const Operand& theirs : rival.sources) check(mine, theirs, &Socket::input);
      for (const int task : tasks_of(path.threads().instruction(other))) {
        const std::int32_t socket = path.frame.kernel().tasks[task].socket;
        if (socket >= 0) check(mine, {Operand::Kind::socket, Type::raw, socket}, &Socket::input);
      }
    }
  }
}

Tick run_transfer(Datapath& path, const Decoded& instruction) {
  const Operand& destination = instruction.destination;
  const bool receives = instruction.a.is_channel();  // It has just one channel.
  const Tick ready =
      receives ? path.gates.data_ready(instruction.a, 0) : path.gates.room_ready(destination, 0);
  if (ready > path.time) return ready;
  if (instruction.contested) check_queues_unshared(path, instruction.channels);
  if (receives) {
    path.frame.write(destination, wrap(instruction.type, path.receive(instruction.a)));
    path.threads().note_read(path.running);
  } else if (const Bits value = path.frame.read(instruction.a); instruction.op == Op::move) {
    path.send(destination, {wrap(instruction.type, value)}, instruction.cycles);
  } else {
    const auto kind = instruction.op == Op::flip ? Wavelet::Kind::flip : Wavelet::Kind::control;
    path.steered_by(value);
    path.send(destination, {value, kind}, instruction.cycles);
  }
  path.count(instruction);
  return path.retire(instruction.cycles);
}

void run_other(Datapath& path, const Decoded& instruction) {
  const Frame& frame = path.frame;
  const auto& [destination, a, b, c] =
      std::tie(instruction.destination, instruction.a, instruction.b, instruction.c);
  const Cycle now = path.clock();
  switch (instruction.op) {
    case Op::activate:
    case Op::block:
    case Op::unblock:
    case Op::set_urgent:
    case Op::watch_queue: change_task(path, instruction); break;
    case Op::jump_through: return jump_through(path, instruction);
    case Op::begin_operation: return begin_operation(path, instruction);
    case Op::begin_pass: path.threads().begin_pass(path.running); break;
    case Op::leave_endless: path.threads().leave_endless(path.running); break;
    case Op::begin_phase: std::memcpy(frame.at(a.value), &now, sizeof now); break;
    case Op::end_phase: end_phase(path, instruction); break;
    case Op::print:
      path.moment.journal->record(
          Print{now, path.moment.pe, format_message(frame, instruction.target)});
      break;
    case Op::assert_nonzero:
      if (frame.read(a) != 0) break;
      throw Fault{.kind = Fault::Kind::assertion,
                  .text = instruction.target < 0 ? "" : format_message(frame, instruction.target)};
    default:  // Arithmetic, when the fast paths are off.
      const std::array in{frame.read(a), frame.read(b), frame.read(c)};
      frame.write(destination,
                  checked_compute(instruction.op, instruction.type, in[0], in[1], in[2]));
      path.count(instruction);
  }
  path.retire(instruction.cycles);
}

}  // namespace weft::fabric
