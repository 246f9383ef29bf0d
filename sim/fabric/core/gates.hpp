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

/// Those that an instruction waits for: none, unless it is a `next_task`.
inline SetBits tasks_of(const Instruction& instruction) {
  return {instruction.op == Op::next_task ? static_cast<Bits>(instruction.a.value) : 0};
}

class Gates {
 public:
  /// The router has finished the cycle `now`. To one who only looks on, the horizons do not matter.
  explicit Gates(Tile& tile, Tick now = 0, int ramp_latency = 0)
      : tile_(tile),
        sockets_(tile.sockets()),
        arrival_horizon_(horizon(now + 1 + ramp_latency)),
        room_horizon_(horizon(now + 2)) {}

  Queue& input(const Operand& socket) const { return tile_.queue(sockets_[socket.value].input); }
  Queue& output(const Operand& socket) const { return tile_.queue(sockets_[socket.value].output); }
  std::uint64_t output_lane(const Operand& socket) const {
    return sockets_[socket.value].output_lane;
  }
  const Fifo& fifo(const Operand& operand) const { return tile_.kernel().fifos[operand.value]; }

  /// Visits what an instruction needs for the element after `ahead` others, sources first. Where
  /// that is unknown, the router is asked to wake the core once it is known.
  template <class Visit>
  void for_each_need(const Channels& channels, int ahead, const Visit& visit) const {
    const auto& sources = channels.sources;
    for (int source = 0; source < channels.source_count; ++source) {
      // Sockets that share a color share a queue, from which an element takes several wavelets.
      int before = ahead;
      for (int other = 0; other < channels.source_count; ++other) {
        if (other == source || !share_input(sources[source], sources[other])) continue;
        before += ahead + (other < source ? 1 : 0);
      }
      visit(Need{sources[source], false, data_ready(sources[source], before)});
    }
    // A FIFO that the instruction pops has room for what it then pushes.
    const Operand& to = channels.destination;
    const auto pops_it = [&](const Operand& from) {
      return from.kind == Operand::Kind::fifo && from.value == to.value;
    };
    if (is_socket(to) || (to.is_channel() && std::ranges::none_of(sources, pops_it))) {
      visit(Need{to, true, room_ready(to, ahead)});
    }
  }

  /// When an instruction can do the element after `ahead` others, or a horizon.
  Tick ready(const Channels& channels, int ahead = 0) const {
    Tick tick = 0;
    for_each_need(channels, ahead, [&](const Need& need) { tick = std::max(tick, need.ready); });
    return tick;
  }

  /// How many elements, up to `most`, an instruction that is ready can do at `tick`; nothing if
  /// that is not known yet.
  std::optional<int> group(const Channels& channels, Tick tick, int most) const {
    for (int count = 1; count < most; ++count) {
      const Tick next = ready(channels, count);
      if (unknown_at(tick, next)) return std::nullopt;
      if (next > tick) return count;
    }
    return most;
  }

  bool share_input(const Operand& one, const Operand& other) const {
    if (one.kind != other.kind) return false;
    return is_socket(one) ? &input(one) == &input(other) : one.value == other.value;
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

  /// The queue that starts a task; 0 for one that is activated.
  Offset trigger_of(const Task& task) const {
    if (task.trigger == Task::Trigger::activation) return 0;
    return task.trigger == Task::Trigger::wavelet ? sockets_[task.socket].input
                                                  : tile_.plan->floor->notices;
  }

  Tick task_ready(int task) const {
    const auto& [active, blocked] = tile_.tasks();
    if ((blocked >> task & 1U) != 0) return not_by_waiting;
    const Offset trigger = trigger_of(tile_.kernel().tasks[task]);
    if (trigger == 0) return (active >> task & 1U) != 0 ? 0 : not_by_waiting;
    return data_ready(tile_.queue(trigger), tile_.queue(trigger).head());
  }

  /// When a `next_task` has a task to start. Whatever is in a queue arrives before the horizon, so
  /// the least answer is either certain or the only kind that there is.
  Tick any_task_ready(const Instruction& next_task) const {
    Tick tick = not_by_waiting;
    for (const int task : tasks_of(next_task)) tick = std::min(tick, task_ready(task));
    return tick;
  }

  /// Whether a thread that waits until `tick` has been at rest: between tasks, or at the first read
  /// of a pass.
  bool at_rest(int thread, Tick tick) const {
    const Threads threads(tile_);
    const Decoded& instruction = threads.instruction(thread);
    if (instruction.op == Op::next_task) return any_task_ready(instruction) >= tick;
    if (!threads.has_not_read(thread)) return false;
    const Operand first = threads.channels(thread).sources[0];
    return first.is_channel() && data_ready(first, 0) >= tick;
  }

 private:
  Tile& tile_;
  const SocketQueues* sockets_;
  Tick arrival_horizon_;
  Tick room_horizon_;
};

}  // namespace weft::fabric
