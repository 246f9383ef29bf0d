// A fast path for the commonest vector instructions on sockets. They keep a cursor in their thread
// rather than work out addresses on every turn, and take the turns that vector.cpp would give them.
#pragma once

#include "fabric/core/datapath.hpp"

namespace weft::fabric {

inline Tick start_row(Datapath& path, const Decoded& instruction, Thread& self,
                      const LoopNest& nest) {
  const Walk& walk = nest.walks[instruction.row_operand];
  const bool in_place = instruction.form != Decoded::Form::add_row || walk == nest.walks[0];
  if (!nest.safe || !in_place) return run_vector(path, instruction);
  self.stage = Thread::Stage::cursor;
  self.address = walk.first;
  self.stride = walk.strides[0];
  self.left = nest.extent(0);
  path.time += instruction.cycles;
  return advanced;
}

template <Decoded::Form form, bool watched>
[[gnu::always_inline]] inline Tick run_row(Datapath& path, const Decoded& instruction,
                                           Thread& self) {
  constexpr bool receives = form != Decoded::Form::send_row;
  constexpr bool sends = form == Decoded::Form::send_row || form == Decoded::Form::relay_row;
  if (self.stage != Thread::Stage::cursor) {
    if (self.stage != Thread::Stage::start) return run_vector(path, instruction);
    if (instruction.fixed) return start_row(path, instruction, self, instruction.fixed->nest);
    return start_row(path, instruction, self,
                     resolve(instruction, path.frame, path.machine.core.banks));
  }

  const Tick time = path.time;
  // A form with one queue calls it by both names.
  Queue& input = receives ? path.gates.input(instruction.channels.sources[0])
                          : path.gates.output(instruction.destination);
  Queue& output = sends ? path.gates.output(instruction.destination) : input;
  const auto data = [&](const Slot& slot) {
    return receives ? path.gates.data_ready(input, slot) : 0;
  };
  const auto room = [&](const Slot& slot) {
    return sends ? path.gates.room_ready(output, slot) : 0;
  };
  if (const Tick first = std::max(data(input.head()), room(output.tail())); first > time)
    return first;

  int most = static_cast<int>(std::min<std::uint32_t>(instruction.loop->group, self.left));
  if (receives) most = std::min(most, input.capacity());
  if (sends) most = std::min(most, output.capacity());
  if (unknown_at(time, data(input.behind_head(most - 1))) ||
      unknown_at(time, room(output.behind_tail(most - 1))))
    return time;

  const int cycles = instruction.loop->group_cycles;
  const Tick arrival = sends ? path.enter_ramp(instruction.destination, cycles) : 0;
  const int stride = self.stride;
  int address = self.address;
  int count = 0;
  do {
    Word* own = path.frame.at(address);
    Bits value = !receives ? load(own, Type::raw)
                 : watched ? path.receive(input)
                           : path.pop(input).payload;
    if (receives && form != Decoded::Form::receive_row) {
      value = compute(Op::add, Type::f32, value, load(own, Type::f32));
    }
    if (sends) {
      if (watched && path.witness != nullptr) value = path.witness->sent(value);
      output.push({value}, arrival);
    } else {
      store(own, Type::raw, value);
    }
    address += stride;
  } while (++count < most && (!receives || input.head().has_arrived_by(time)) &&
           (!sends || output.tail().has_room_by(time)));

  if (receives) path.threads().note_read(path.running);
  path.time = time + cycles;
  self.address = address;
  self.left -= count;
  path.count(instruction, count);
  if (self.left == 0) {
    self.stage = Thread::Stage::start;
    ++self.pc;
  }
  return advanced;
}

}  // namespace weft::fabric
