// When the channels that an instruction needs will be ready, as far as a core can know it.
//
// A core runs ahead of its router: it may be taking its turn of cycle 40 when the router has only
// finished cycle 10. An input queue that looks empty then proves little, since the router may fill
// it in cycle 11. But whatever the router sends from now on has the ramp to cross, so it cannot
// arrive before a certain cycle, the horizon. Before the horizon "empty" is a fact that the core
// can act on. From there on it is unknown, and the core sleeps until the router wakes it. With the
// router at 10 and a ramp of 2, the gate of a receive answers:
//
//     a wavelet stamped 12 is in the queue    12               ready then, for certain
//     the queue is empty                      horizon(13)      not before 13, and perhaps never
//     a FIFO is empty                         not_by_waiting   only another thread can fill it
//
// Room in an output queue is the same, with a horizon of the router's next cycle but one. These
// answers are all that anyone knows of a wait: the pipeline sleeps by them, the probe splits stalls
// by them, and the snapshot behind a hang report is made of them.
#pragma once

#include <algorithm>
#include <optional>

#include "fabric/core/threads.hpp"

namespace weft::fabric {

/// In place of a tick that is not known yet, gates give a horizon: the earliest that it could be.
/// A horizon is greater than any real tick.
constexpr Tick horizon(Tick earliest) { return never + earliest; }
constexpr bool is_horizon(Tick ready) { return ready >= never; }
constexpr Tick earliest_of(Tick horizon) { return horizon - never; }
constexpr bool unknown_at(Tick tick, Tick ready) {
  return is_horizon(ready) && earliest_of(ready) <= tick;
}
/// The horizon of what only a turn of this core can change.
inline constexpr Tick not_by_waiting = horizon(never - 1);

/// One channel that an instruction needs.
struct Need {
  const Operand& channel;
  bool sends;  ///< It needs room there, rather than a value.
  Tick ready;  ///< Or a horizon.

  /// What a thread does while it lacks this.
  Activity wait() const {
    return !is_socket(channel) ? Activity::fifo : sends ? Activity::room : Activity::wavelet;
  }
};

class Gates {
 public:
  /// The router has finished the cycle `now`. To one who only looks on, the horizons do not matter.
  explicit Gates(Tile& tile, Tick now = 0, int ramp_latency = 0)
      : tile_(tile),
        sockets_(tile.plan->sockets.data()),
        arrival_horizon_(horizon(now + 1 + ramp_latency)),
        room_horizon_(horizon(now + 2)) {}

  Queue& input(const Operand& socket) const { return tile_.queue(sockets_[socket.value].input); }
  Queue& output(const Operand& socket) const { return tile_.queue(sockets_[socket.value].output); }
  std::uint64_t output_lane(const Operand& socket) const {
    return sockets_[socket.value].output_lane;
  }
  const Fifo& fifo(const Operand& operand) const { return tile_.kernel().fifos[operand.value]; }

  /// Visits what the instruction needs for the element after `ahead` others, sources first. Where
  /// that is unknown, the router is asked to wake the core once it is known.
  template <class Visit>
  void for_each_need(const Decoded& instruction, int ahead, const Visit& visit) const {
    const auto& sources = instruction.sources;
    for (int source = 0; source < instruction.source_count; ++source) {
      // Sockets that share a color share a queue, from which an element takes several wavelets.
      int before = ahead;
      for (int other = 0; other < instruction.source_count; ++other) {
        if (other == source || !share_input(sources[source], sources[other])) continue;
        before += ahead + (other < source ? 1 : 0);
      }
      visit(Need{sources[source], false, data_ready(sources[source], before)});
    }
    // A FIFO that the instruction pops has room for what it then pushes.
    const Operand& to = instruction.destination;
    const auto pops_it = [&](const Operand& from) {
      return from.kind == Operand::Kind::fifo && from.value == to.value;
    };
    if (is_socket(to) || (to.is_channel() && std::ranges::none_of(sources, pops_it))) {
      visit(Need{to, true, room_ready(to, ahead)});
    }
  }

  /// When the instruction can do the element after `ahead` others, or a horizon.
  Tick ready(const Decoded& instruction, int ahead = 0) const {
    Tick tick = 0;
    for_each_need(instruction, ahead, [&](const Need& need) { tick = std::max(tick, need.ready); });
    return tick;
  }

  /// How many elements, up to `most`, an instruction that is ready can do at `tick`; nothing if
  /// that is not known yet.
  std::optional<int> group(const Decoded& instruction, Tick tick, int most) const {
    for (int count = 1; count < most; ++count) {
      const Tick next = ready(instruction, count);
      if (unknown_at(tick, next)) return std::nullopt;
      if (next > tick) return count;
    }
    return most;
  }

  bool share_input(const Operand& one, const Operand& other) const {
    return is_socket(one) && is_socket(other) && &input(one) == &input(other);
  }

  /// When a socket or FIFO has a value behind `ahead` others.
  Tick data_ready(const Operand& source, int ahead) const {
    if (source.kind == Operand::Kind::fifo) {
      return tile_.frame().fifo_size(fifo(source)) > ahead ? 0 : not_by_waiting;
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
      return tile_.frame().fifo_size(store) + ahead < store.capacity ? 0 : not_by_waiting;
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
  bool at_rest(int thread, Tick tick) const {
    const Threads threads(tile_);
    return threads.at_first_read(thread) &&
           data_ready(threads.instruction(thread).sources[0], 0) >= tick;
  }

 private:
  Tile& tile_;
  const SocketQueues* sockets_;
  Tick arrival_horizon_;
  Tick room_horizon_;
};

}  // namespace weft::fabric
