// The scalar instructions that are too rare, or too long, for the pipeline's own loop.
#include <cstring>

#include "fabric/core/datapath.hpp"
#include "fabric/core/registers.hpp"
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

/// Reads the registers that `element` lies on or, given a value, writes them.
Bits use_registers(const Datapath& path, const Operand& element, std::optional<Bits> value = {}) {
  const Registers registers{path.machine.registers, path.tile.core(), path.moment.pe, path.clock()};
  const Access& access = path.frame.kernel().accesses[element.value];
  const std::int64_t first = path.frame.address(access);
  Bits bits = 0;
  for (int i = 0; i < words_of(element.type); ++i) {
    const int shift = i * Registers::word_bits;
    // A write must not read, since reading may latch.
    const std::optional<Word> word =
        value ? std::optional<Word>(*value >> shift) : registers.read(first + i);
    if (!word || (value && !registers.write(first + i, *word))) {
      throw Fault{.kind = Fault::Kind::address, .value = first + i, .text = access.name};
    }
    bits |= Bits{*word} << shift;
  }
  return wrap(element.type, bits);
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

}  // namespace

void check_queues_unshared(const Datapath& path, const Decoded& instruction) {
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
    const Decoded& rival = path.threads().instruction(other);
    check(instruction.destination, rival.destination, &Socket::output);
    for (const Operand& mine : instruction.sources) {
      for (const Operand& theirs : rival.sources) check(mine, theirs, &Socket::input);
    }
  }
}

Tick run_transfer(Datapath& path, const Decoded& instruction) {
  const Operand& destination = instruction.destination;
  const bool receives = instruction.a.is_channel();  // It has just one channel.
  const Tick ready =
      receives ? path.gates.data_ready(instruction.a, 0) : path.gates.room_ready(destination, 0);
  if (ready > path.time) return ready;
  if (instruction.contested) check_queues_unshared(path, instruction);
  if (receives) {
    path.frame.write(destination, wrap(instruction.type, path.receive(instruction.a)));
    path.threads().note_read(path.running);
  } else if (const Bits value = path.frame.read(instruction.a); instruction.op == Op::move) {
    path.send(destination, {wrap(instruction.type, value)}, instruction.cycles);
  } else {
    const auto kind = instruction.op == Op::flip ? Wavelet::Kind::flip : Wavelet::Kind::control;
    path.send(destination, {value, kind}, instruction.cycles);
  }
  return path.retire(instruction.cycles);
}

void run_other(Datapath& path, const Decoded& instruction) {
  const Frame& frame = path.frame;
  const auto& [destination, a, b, c] =
      std::tie(instruction.destination, instruction.a, instruction.b, instruction.c);
  const Cycle now = path.clock();
  switch (instruction.op) {
    case Op::call: break;
    case Op::read_register: frame.write(destination, use_registers(path, a)); break;
    case Op::write_register: use_registers(path, destination, frame.read(a)); break;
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
  }
  path.retire(instruction.cycles);
}

}  // namespace weft::fabric
