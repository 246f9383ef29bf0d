// When the queues that an instruction needs will be ready, as far as a core can know it.
//
// The core works ahead of its router, so "empty" means only that nothing has entered the ramp yet.
// Whatever enters later cannot arrive before a horizon, and up to there the core may decide.
#pragma once

#include <algorithm>
#include <optional>

#include "fabric/frame.hpp"
#include "fabric/tile.hpp"

namespace weft::fabric {

/// In place of a tick: only a turn of this core can change it.
inline constexpr Tick not_by_waiting = never + (never - 1);

class Gates {
 public:
  /// The router has finished the cycle `now`.
  Gates(Tile& tile, const Frame& frame, Tick now, int ramp_latency)
      : tile_(tile),
        sockets_(tile.plan->sockets.data()),
        frame_(frame),
        arrival_horizon_(now + 1 + ramp_latency),
        room_horizon_(now + 2) {}

  Queue& input(const Operand& socket) const { return tile_.queue(sockets_[socket.value].input); }
  Queue& output(const Operand& socket) const { return tile_.queue(sockets_[socket.value].output); }
  std::uint64_t output_lane(const Operand& socket) const {
    return sockets_[socket.value].output_lane;
  }
  const Fifo& fifo(const Operand& operand) const { return frame_.kernel().fifos[operand.value]; }

  /// When the instruction can do one element. If that is not known yet, `never` plus the earliest
  /// that it could be, and the router is asked to wake the core when it is.
  Tick ready(const Decoded& instruction) const {
    Tick tick = 0;
    for (int i = 0; i < instruction.source_count; ++i) {
      tick = std::max(tick, data_ready(instruction.sources[i], 0));
    }
    if (instruction.destination.is_channel()) {
      tick = std::max(tick, room_ready(instruction.destination, 0));
    }
    return tick;
  }

  /// How many elements, up to `most`, an instruction that is ready can do at `tick`; nothing if
  /// that is not known yet.
  std::optional<int> group(const Decoded& instruction, Tick tick, int most) const {
    for (int count = 1; count < most; ++count) {
      Tick latest = 0;
      for (int i = 0; i < instruction.source_count; ++i) {
        latest = std::max(latest, data_ready(instruction.sources[i], count));
      }
      if (instruction.destination.is_channel()) {
        latest = std::max(latest, room_ready(instruction.destination, count));
      }
      if (latest >= never && latest - never <= tick) return std::nullopt;
      if (latest > tick) return count;
    }
    return most;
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
    return never + arrival_horizon_;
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
    return never + room_horizon_;
  }

  /// Whether a thread that waits until `tick` has been at rest: at the first read of a pass.
  bool at_rest(int thread, const Decoded& instruction, Tick tick) const {
    return (tile_.core().fresh >> thread & 1U) != 0 && instruction.source_count > 0 &&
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
