#include "fabric/executor.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace weft::fabric {
namespace {

std::string format_value(Type type, Bits bits) {
  if (type == Type::f32) return fmt::format("{}", as_float(bits));
  if (type == Type::raw) return fmt::format("{:#010x}", bits);
  return std::to_string(as_integer(type, bits));
}

std::string format_message(const Message& message, const Frame& frame) {
  std::string text;
  for (const Message::Part& part : message.parts) {
    text += part.text;
    if (part.value.kind == Operand::Kind::none) continue;
    text += format_value(part.value.type, frame.read(part.value));
  }
  return text;
}

}  // namespace

Tick Executor::run(int thread, Tick tick, Tick until) {
  running_ = thread;
  time_ = tick;
  until_ = until;
  while (execute(instruction_of(thread)) && goes_on()) {
  }
  return time_;
}

Fault Executor::locate(Fault fault) const {
  fault.cycle = clock();
  fault.pe = moment_.pe;
  fault.pc = thread().pc;
  return fault;
}

/// Returns false if the thread can do no more for now.
bool Executor::execute(const Decoded& instruction) {
  if (instruction.contested) [[unlikely]] {
    check_queues_unshared(instruction);
  }
  switch (instruction.form) {
    case Decoded::Form::arithmetic: run_arithmetic(); return true;
    case Decoded::Form::transfer: run_transfer(instruction); return true;
    case Decoded::Form::other: run_other(instruction); return instruction.op != Op::end;
    default: return run_vector(instruction);
  }
}

/// Whether the running thread's next instruction needs no decision by the pipeline.
bool Executor::goes_on() {
  const Decoded& next = instruction_of(running_);
  if (next.free) return true;
  if (next.op == Op::join && thread().children > 0) {
    core_.runnable &= ~running_bit();
    return false;
  }
  return time_ < until_ && !is_gated(running_);
}

/// Runs this instruction and the arithmetic that follows it.
void Executor::run_arithmetic() {
  const Frame frame = frame_;
  std::int32_t& pc = thread().pc;
  const Decoded* instruction = code_ + pc;
  do {
    const Bits a = frame.read(instruction->a);
    const Bits b = frame.read(instruction->b);
    const Bits c = frame.read(instruction->c);
    frame.write(instruction->destination, checked_compute(*instruction, a, b, c));
    time_ += instruction->cycles;
    ++pc;
    ++instruction;
  } while (instruction->form == Decoded::Form::arithmetic && time_ < until_);
}

void Executor::run_transfer(const Decoded& instruction) {
  const Operand& destination = instruction.destination;
  if (instruction.a.is_channel()) {
    frame_.write(destination, wrap(instruction.type, receive(instruction.a)));
    core_.fresh &= ~running_bit();
  } else if (instruction.op == Op::move) {
    send(destination, {wrap(instruction.type, frame_.read(instruction.a))}, instruction.cycles);
  } else {
    const auto kind = instruction.op == Op::flip ? Wavelet::Kind::flip : Wavelet::Kind::control;
    send(destination, {frame_.read(instruction.a), kind}, instruction.cycles);
  }
  time_ += instruction.cycles;
  ++thread().pc;
}

void Executor::run_other(const Decoded& instruction) {
  const auto signed_value = [&](const Operand& operand) {
    return static_cast<std::int32_t>(frame_.read(operand));
  };
  bool jumps = false;
  switch (instruction.op) {
    case Op::call: break;
    case Op::jump: jumps = true; break;
    case Op::jump_if_zero: jumps = frame_.read(instruction.a) == 0; break;
    case Op::enter_range:
      frame_.write(instruction.destination, frame_.read(instruction.a));
      jumps = instruction.b.kind != Operand::Kind::none &&
              signed_value(instruction.destination) >= signed_value(instruction.b);
      break;
    case Op::step_range:
      frame_.write(instruction.destination, frame_.read(instruction.destination) + 1);
      jumps = instruction.b.kind == Operand::Kind::none ||
              signed_value(instruction.destination) < signed_value(instruction.b);
      break;
    case Op::read_register:
      frame_.write(instruction.destination, read_register(instruction.a));
      break;
    case Op::write_register:
      write_register(instruction.destination, frame_.read(instruction.a));
      break;
    case Op::begin_pass: core_.fresh |= running_bit(); break;
    case Op::leave_endless: core_.fresh &= ~running_bit(); break;
    case Op::fork:
    case Op::spawn: start_thread(instruction); break;
    case Op::join:
      if (std::exchange(thread().child_has_read, false)) core_.fresh &= ~running_bit();
      break;
    case Op::end: end_thread(); return;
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
  } else if (instruction.op == Op::print) {
    moment_.journal->record(Print{now, moment_.pe, message()});
  } else if (frame_.read(instruction.a) == 0) {
    throw Fault{.kind = Fault::Kind::assertion, .text = instruction.target < 0 ? "" : message()};
  }
}

}  // namespace weft::fabric
