// When the queues that an instruction needs will be ready, as far as a core can know it.
//
// The core works ahead of its router, so "empty" means only that nothing has entered the ramp yet.
// Whatever enters later cannot arrive before a horizon, and up to there the core may decide.
#pragma once

#include <algorithm>
#include <optional>

#include "fabric/core/frame.hpp"
#include "fabric/tile.hpp"

namespace weft::fabric {

/// In place of a tick that is not known yet, gates give a horizon: the earliest that it could be.
/// A horizon is greater than any real tick.
constexpr Tick horizon(Tick earliest) { return never + earliest; }
constexpr bool is_horizon(Tick ready) { return ready >= never; }
constexpr Tick earliest_of(Tick horizon) { return horizon - never; }
constexpr bool in_doubt_at(Tick tick, Tick ready) {
  return is_horizon(ready) && earliest_of(ready) <= tick;
}
/// The horizon of what only a turn of this core can change.
inline constexpr Tick not_by_waiting = horizon(never - 1);

class Gates {
 public:
  /// The router has finished the cycle `now`.
  Gates(Tile& tile, const Frame& frame, Tick now, int ramp_latency)
      : tile_(tile),
        sockets_(tile.plan->sockets.data()),
        frame_(frame),
        arrival_horizon_(horizon(now + 1 + ramp_latency)),
        room_horizon_(horizon(now + 2)) {}

  Queue& input(const Operand& socket) const { return tile_.queue(sockets_[socket.value].input); }
  Queue& output(const Operand& socket) const { return tile_.queue(sockets_[socket.value].output); }
  std::uint64_t output_lane(const Operand& socket) const {
    return sockets_[socket.value].output_lane;
  }
  const Fifo& fifo(const Operand& operand) const { return frame_.kernel().fifos[operand.value]; }

  /// When the instruction can do the element after `ahead` others, or a horizon if that is not
  /// known yet. The router is then asked to wake the core when it is.
  Tick ready(const Decoded& instruction, int ahead = 0) const {
    Tick tick = room_ready(instruction, ahead);
    for (int source = 0; source < instruction.source_count; ++source) {
      tick = std::max(tick, data_ready(instruction, source, ahead));
    }
    return tick;
  }

  /// How many elements, up to `most`, an instruction that is ready can do at `tick`; nothing if
  /// that is not known yet.
  std::optional<int> group(const Decoded& instruction, Tick tick, int most) const {
    for (int count = 1; count < most; ++count) {
      const Tick next = ready(instruction, count);
      if (in_doubt_at(tick, next)) return std::nullopt;
      if (next > tick) return count;
    }
    return most;
  }

  /// Sockets that share a color share a queue, from which an element then takes several wavelets.
  Tick data_ready(const Decoded& instruction, int source, int elements_ahead) const {
    const Operand& read = instruction.sources[source];
    int ahead = elements_ahead;
    for (int other = 0; other < instruction.source_count; ++other) {
      if (other != source && share_input(read, instruction.sources[other])) {
        ahead += elements_ahead + (other < source ? 1 : 0);
      }
    }
    return data_ready(read, ahead);
  }

  /// A FIFO that the instruction pops has room for what it then pushes.
  Tick room_ready(const Decoded& instruction, int elements_ahead) const {
    const Operand& to = instruction.destination;
    const auto is_destination = [&](const Operand& read) {
      return read.kind == to.kind && read.value == to.value;
    };
    if (to.kind == Operand::Kind::fifo && std::ranges::any_of(instruction.sources, is_destination))
      return 0;
    return to.is_channel() ? room_ready(to, elements_ahead) : 0;
  }

  bool share_input(const Operand& one, const Operand& other) const {
    return one.kind == Operand::Kind::socket && other.kind == one.kind &&
           &input(one) == &input(other);
  }

  /// When a socket or FIFO has a value behind `ahead` others.
  Tick data_ready(const Operand& source, int ahead) const {
    if (source.kind == Operand::Kind::fifo) {
      return frame_.fifo_size(fifo(source)) > ahead ? 0 : not_by_waiting;
    }
    Queue& queue = input(source);
    return ahead < queue.capacity() ? data_ready(queue, queue.behind_head(ahead)) : not_by_waiting;
  }

  Tick data_ready(Queue& queue, const Slot& slot) const {
    if (slot.full()) return slot.arrival();
    queue.consumer_waits = true;
    return arrival_horizon_;
  }

  /// When a socket or FIFO has room for a value after `ahead` others.
  Tick room_ready(const Operand& destination, int ahead) const {
    if (destination.kind == Operand::Kind::fifo) {
      const Fifo& store = fifo(destination);
      return frame_.fifo_size(store) + ahead < store.capacity ? 0 : not_by_waiting;
    }
    Queue& queue = output(destination);
    return ahead < queue.capacity() ? room_ready(queue, queue.behind_tail(ahead)) : not_by_waiting;
  }

  Tick room_ready(Queue& queue, const Slot& slot) const {
    if (!slot.full()) return slot.room();
    queue.producer_waits = true;
    return room_horizon_;
  }

  /// Whether a thread that waits until `tick` has been at rest: at the first read of a pass.
  bool at_rest(int thread, const Decoded& instruction, Tick tick) const {
    return tile_.threads()[tile_.threads()[thread].pass].fresh && instruction.source_count > 0 &&
           data_ready(instruction.sources[0], 0) >= tick;
  }

 private:
  Tile& tile_;
  const SocketQueues* sockets_;
  Frame frame_;
  Tick arrival_horizon_;
  Tick room_horizon_;
};

}  // namespace weft::fabric
