// The scalar instructions that are too rare, or too long, for the pipeline's own loop.
#include "fabric/core/executor.hpp"

#include <fmt/core.h>

#include <cstring>

#include "fabric/observe/probe.hpp"

namespace weft::fabric {
namespace {

std::string format_message(const Message& message, const Frame& frame) {
  std::string text;
  for (const Message::Part& part : message.parts) {
    text += part.text;
    if (part.value.kind == Operand::Kind::none) continue;
    text += value_text(part.value.type, frame.read(part.value));
  }
  return text;
}

}  // namespace

Tick Executor::run_transfer(const Decoded& instruction) {
  if (const Tick ready = gates_.ready(instruction); ready > time_) return ready;
  if (instruction.contested) check_queues_unshared(instruction);
  const Operand& destination = instruction.destination;
  if (instruction.a.is_channel()) {
    frame_.write(destination, wrap(instruction.type, receive(instruction.a)));
    note_read();
  } else if (instruction.op == Op::move) {
    send(destination, {wrap(instruction.type, frame_.read(instruction.a))}, instruction.cycles);
  } else {
    const auto kind = instruction.op == Op::flip ? Wavelet::Kind::flip : Wavelet::Kind::control;
    send(destination, {frame_.read(instruction.a), kind}, instruction.cycles);
  }
  time_ += instruction.cycles;
  ++thread().pc;
  return goes_on;
}

void Executor::run_other(const Decoded& instruction) {
  const auto signed_value = [&](const Operand& operand) {
    return static_cast<std::int32_t>(frame_.read(operand));
  };
  bool jumps = false;
  switch (instruction.op) {
    case Op::call: break;
    case Op::jump_if_zero: jumps = frame_.read(instruction.a) == 0; break;
    case Op::enter_range:
      frame_.write(instruction.destination, frame_.read(instruction.a));
      jumps = instruction.b.kind != Operand::Kind::none &&
              signed_value(instruction.destination) >= signed_value(instruction.b);
      break;
    case Op::read_register:
      frame_.write(instruction.destination, read_register(instruction.a));
      break;
    case Op::write_register:
      write_register(instruction.destination, frame_.read(instruction.a));
      break;
    case Op::begin_pass: begin_pass(); break;
    case Op::leave_endless: leave_endless(); break;
    default: run_report(instruction); break;
  }
  time_ += instruction.cycles;
  thread().pc = jumps ? instruction.target : thread().pc + 1;
}

/// The instructions that only tell the user something.
void Executor::run_report(const Decoded& instruction) {
  const auto message = [&] {
    return format_message(frame_.kernel().messages[instruction.target], frame_);
  };
  const Cycle now = clock();
  if (instruction.op == Op::begin_phase) {
    std::memcpy(frame_.at(instruction.a.value), &now, sizeof now);
  } else if (instruction.op == Op::end_phase) {
    Cycle start = 0;
    std::memcpy(&start, frame_.at(instruction.a.value), sizeof start);
    PhaseClock& phase = tile_.phases()[instruction.target];
    ++phase.passes;
    phase.last = now - start;
    phase.total += phase.last;
    if (probe() != nullptr)
      probe()->end_phase({moment_.pe, running_, instruction.target, start, now});
  } else if (instruction.op == Op::print) {
    moment_.journal->record(Print{now, moment_.pe, message()});
  } else if (frame_.read(instruction.a) == 0) {
    throw Fault{.kind = Fault::Kind::assertion, .text = instruction.target < 0 ? "" : message()};
  }
}

}  // namespace weft::fabric
