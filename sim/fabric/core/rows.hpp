// The common streaming instructions, which keep a cursor in their thread rather than work out
// addresses on every turn. They take the same turns as vector.cpp would give them.
#pragma once

#include <utility>

#include "fabric/core/executor.hpp"

namespace weft::fabric {

inline Tick Executor::start_row(const Decoded& instruction, Thread& self, const Shape& shape) {
  const Walk& walk = shape.walks[instruction.row_operand];
  const bool in_place = instruction.form != Decoded::Form::accumulate_row || walk == shape.walks[0];
  if (!shape.safe || !in_place || !std::in_range<std::int16_t>(walk.first))
    return run_vector(instruction);
  self.stage = Thread::Stage::cursor;
  self.address = static_cast<std::int16_t>(walk.first);
  self.stride = static_cast<std::int16_t>(walk.strides[0]);
  self.left = shape.extent(0);
  time_ += instruction.cycles;
  return goes_on;
}

template <Decoded::Form form>
[[gnu::always_inline]] inline Tick Executor::run_row(const Decoded& instruction, Thread& self) {
  constexpr bool receives = form != Decoded::Form::send_row;
  constexpr bool sends = form == Decoded::Form::send_row || form == Decoded::Form::relay_row;
  if (self.stage != Thread::Stage::cursor) {
    if (self.stage != Thread::Stage::start) return run_vector(instruction);
    if (instruction.fixed) return start_row(instruction, self, instruction.fixed->shape);
    return start_row(instruction, self, resolve(instruction, frame_, machine_.core.banks));
  }

  const Tick time = time_;
  // A form with one queue calls it by both names.
  Queue& input =
      receives ? gates_.input(instruction.sources[0]) : gates_.output(instruction.destination);
  Queue& output = sends ? gates_.output(instruction.destination) : input;
  const auto ready = [&](const Slot& data, const Slot& room) {
    return std::max(receives ? gates_.data_ready(input, data) : 0,
                    sends ? gates_.room_ready(output, room) : 0);
  };
  if (const Tick first = ready(input.head(), output.tail()); first > time) return first;

  int most = static_cast<int>(std::min<std::uint32_t>(instruction.loop->group, self.left));
  if (receives) most = std::min(most, input.capacity());
  if (sends) most = std::min(most, output.capacity());
  const Tick last = ready(input.behind_head(most - 1), output.behind_tail(most - 1));
  if (in_doubt_at(time, last)) return time;

  const int cycles = instruction.loop->group_cycles;
  const Tick arrival = sends ? enter_ramp(instruction.destination, cycles) : 0;
  const int stride = self.stride;
  int address = self.address;
  int count = 0;
  do {
    Word* own = frame_.at(address);
    Bits value = receives ? receive(input) : load(own, Type::raw);
    if (receives && form != Decoded::Form::receive_row) {
      value = compute(Op::add, Type::f32, value, load(own, Type::f32));
    }
    if (sends) {
      output.push({value}, arrival);
    } else {
      store(own, Type::raw, value);
    }
    address += stride;
  } while (++count < most && (!receives || input.head().has_arrived_by(time)) &&
           (!sends || output.tail().has_room_by(time)));

  if (receives) note_read();
  time_ = time + cycles;
  self.address = static_cast<std::int16_t>(address);
  self.left -= count;
  if (self.left == 0) {
    self.stage = Thread::Stage::start;
    ++self.pc;
  }
  return goes_on;
}

}  // namespace weft::fabric
