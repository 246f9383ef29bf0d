// Fast paths for the elements of vector operations. They take the turns that operations.cpp would
// give, and leave to it whatever may fault.
#pragma once

#include <optional>

#include "fabric/core/datapath.hpp"
#include "fabric/core/operation_pace.hpp"
#include "fabric/core/operation_rule.hpp"
#include "fabric/plan/tallies.hpp"

namespace weft::fabric {

inline void run_block(Datapath& path, const Decoded& instruction, const BlockTurns& turns) {
  turns.block.run(*instruction.element, path.frame.at(0));
  path.count(instruction, turns.elements);
  path.count(instruction, OperationTally::writes, turns.elements);
  path.count(instruction, OperationTally::reads, std::int64_t{turns.sources} * turns.elements);
  path.time += static_cast<Tick>(turns.cycles);
}

/// One turn of a move between memory and a socket. Returns what running an instruction does, or
/// nothing if an element is not in memory.
template <bool sends>
[[gnu::always_inline]] inline std::optional<Tick> run_as_stream(Datapath& path,
                                                                const Decoded& instruction,
                                                                Latch& latch) {
  const Operand socket{Operand::Kind::socket, Type::raw, latch.courses[sends ? 0 : 1].place};
  Queue& queue = sends ? path.gates.output(socket) : path.gates.input(socket);
  const auto ready = [&](int ahead) {
    return sends ? path.gates.room_ready(queue, queue.behind_tail(ahead))
                 : path.gates.data_ready(queue, queue.behind_head(ahead));
  };
  const Tick time = path.time;
  if (const Tick first = ready(0); first > time) return first;

  Course& memory = latch.courses[sends ? 1 : 0];
  const auto most = static_cast<int>(
      std::min<std::uint32_t>({latch.total - latch.done, latch.left_in_row(memory), latch.group,
                               static_cast<std::uint32_t>(queue.capacity())}));
  if (unknown_at(time, ready(most - 1))) return time;
  if (!stays_in_memory(path.frame.kernel(), {memory.address(), memory.stride()}, memory.words,
                       most))
    return std::nullopt;

  const Type type = memory.words == 1 ? Type::u16 : Type::raw;
  const Tick arrival = sends ? path.enter_ramp(socket, latch.cycles) : 0;
  int count = 0;
  do {
    Word* own = path.frame.at(memory.address() + count * memory.stride());
    if constexpr (sends) {
      const Bits value = load(own, type);
      queue.push({path.witness != nullptr ? path.witness->sent(value) : value}, arrival);
    } else {
      store(own, type, path.receive(queue));
    }
  } while (++count < most &&
           (sends ? queue.tail().has_room_by(time) : queue.head().has_arrived_by(time)));

  latch.advance(memory, count);
  latch.done += count;
  path.count(instruction, count);
  path.count(instruction, sends ? OperationTally::reads : OperationTally::writes, count);
  path.count(instruction, OperationTally::wavelets, count);
  path.time = time + latch.cycles;
  return advanced;
}

}  // namespace weft::fabric
