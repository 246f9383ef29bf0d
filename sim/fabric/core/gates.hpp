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
#include <span>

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

/// Where the wavelet in this slot starts a task; -1 if it does not.
inline std::int32_t entry_for(const Task& task, const Slot& slot) {
  const bool is_control =
      task.trigger == Task::Trigger::wavelet && slot.wavelet().kind == Wavelet::Kind::control;
  return is_control && task.control_entry >= 0 ? task.control_entry : task.entry;
}

class Gates {
 public:
  /// The router has finished the cycle `now`. To one who only looks on, the horizons do not matter.
  explicit Gates(Tile& tile, Tick now = 0, int ramp_latency = 0)
      : tile_(tile),
        sockets_(tile.sockets()),
        arrival_horizon_(horizon(now + 1 + ramp_latency)),
        room_horizon_(horizon(now + 2)) {}

  /// The first tick at which a wavelet could be there that is in no queue yet.
  Tick next_arrival() const { return earliest_of(arrival_horizon_); }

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

  /// Likewise for a vector operation. One that has done its elements may still need room for a
  /// flip.
  template <class Visit>
  void for_each_need(const Latch& latch, int ahead, const Visit& visit) const {
    const bool is_done = latch.done == latch.total;
    for (const int operand : {1, 2, 3, 0}) {
      const Course& course = latch.courses[operand];
      if (!course.is_channel() || (is_done && (operand > 0 || !latch.owes_flip))) continue;
      const Operand channel = channel_of(course, tile_.kernel());
      visit(Need{channel, operand == 0, operand_ready(latch, operand, ahead)});
    }
  }

  /// Those of the instruction at which a thread stands, if it must wait for any.
  template <class Visit>
  void for_each_need_of(int thread, const Visit& visit) const {
    const Threads threads(tile_);
    if (threads.operates(thread)) {
      if (!shortage(tile_.latch(thread))) for_each_need(tile_.latch(thread), 0, visit);
    } else if (threads.instruction(thread).gated(threads[thread].in_elements())) {
      for_each_need(threads.channels(thread), 0, visit);
    }
  }

  /// When one channel of an operation is ready for the element after `ahead` others.
  Tick operand_ready(const Latch& latch, int operand, int ahead) const {
    const Course& course = latch.courses[operand];
    const Operand channel = channel_of(course, tile_.kernel());
    const auto odd = static_cast<int>(latch.done % 2);
    const auto is_packed = [](const Course& other) { return other.has(vector_descriptor::packed); };
    if (course.kind() == Course::Kind::output)
      return room_ready(channel, is_packed(course) ? (odd + ahead) / 2 : ahead);

    int taken = 0;  // Wavelets or words, by all the sources that name this channel.
    for (const Course& source : std::span(latch.courses).subspan(1)) {
      if (source.kind() != course.kind() || source.place != course.place) continue;
      taken += !source.is_socket() ? (ahead + 1) * source.words
               : is_packed(source) ? (ahead + 2 - odd) / 2
                                   : ahead + 1;
    }
    const int needed = operand == 0 ? (ahead + 1) * course.words - taken : taken;
    if (needed <= 0) return 0;
    return operand == 0 ? room_ready(channel, needed - 1) : data_ready(channel, needed - 1);
  }

  /// The operand of an operation that is a FIFO which is not ready, and which it does not wait for.
  std::optional<int> shortage(const Latch& latch) const {
    for (const int operand : {1, 2, 3, 0}) {
      if (latch.courses[operand].has(Course::impatient) && latch.done < latch.total &&
          is_horizon(operand_ready(latch, operand, 0)))
        return operand;
    }
    return std::nullopt;
  }

  /// Whether a thread that runs an operation is a microthread that may take no turn.
  bool is_blocked(int thread) const {
    const std::uint32_t blocked = tile_.tasks().blocked_microthreads;
    return blocked != 0 && tile_.kernel().is_microthread(thread) &&
           (blocked >> (thread - tile_.kernel().first_microthread) & 1U) != 0;
  }

  /// When an instruction can do the element after `ahead` others, or a horizon. This one and the
  /// next take its Channels, or a Latch.
  Tick ready(const auto& channels, int ahead = 0) const {
    Tick tick = 0;
    for_each_need(channels, ahead, [&](const Need& need) { tick = std::max(tick, need.ready); });
    return tick;
  }

  /// How many elements, up to `most`, an instruction that is ready can do at `tick`; nothing if
  /// that is not known yet.
  std::optional<int> group(const auto& channels, Tick tick, int most) const {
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

  /// From when one of a socket's queues is empty, as it stands at `time`. An output is once the
  /// router has taken all that was sent. An input stays so only until the next wavelet comes.
  Tick empty_from(int socket, bool is_output, Tick time) const {
    const Offset offset = is_output ? sockets_[socket].output : sockets_[socket].input;
    if (offset == 0) return 0;
    Queue& queue = tile_.queue(offset);
    if (is_output) return room_ready(queue, queue.behind_tail(queue.capacity() - 1));
    return queue.head().has_arrived_by(time) ? not_by_waiting : 0;
  }

  /// The queue whose head starts a task; 0 if there is none.
  Offset trigger_of(const Task& task) const {
    if (task.trigger == Task::Trigger::wavelet) return sockets_[task.socket].input;
    return task.trigger == Task::Trigger::teardown ? tile_.plan->floor->notices : 0;
  }

  /// Those of a `next_task` that are active or wait for a queue, and that nothing holds back.
  std::uint32_t candidate_tasks(const Instruction& next_task) const {
    const TaskBits& bits = tile_.tasks();
    const DecodedKernel& code = *tile_.plan->code;
    return static_cast<Bits>(next_task.a.value) & ~(bits.blocked | bits.held) &
           (code.queued_tasks | (code.activated_tasks & bits.active));
  }

  /// Of a candidate. Only a watched input queue makes the `time` of asking matter.
  Tick task_ready(int index, Tick time = never - 1) const {
    const Task& task = tile_.kernel().tasks[index];
    if (task.trigger == Task::Trigger::activation) return 0;
    if (task.trigger == Task::Trigger::emptied) return any_emptied(time);
    Queue& queue = tile_.queue(trigger_of(task));
    if (queue.head().full() && entry_for(task, queue.head()) < 0) return not_by_waiting;
    return data_ready(queue, queue.head());
  }

  /// When a `next_task` has a task to start, or when it must look again.
  Tick any_task_ready(const Instruction& next_task, Tick time = never - 1) const {
    Tick known = not_by_waiting;
    Tick unknown = not_by_waiting;
    for (const int task : SetBits{candidate_tasks(next_task)}) {
      const Tick ready = task_ready(task, time);
      Tick& least = is_horizon(ready) ? unknown : known;
      least = std::min(least, ready);
    }
    // An output queue may yet run empty before a wavelet that is on the ramp has arrived.
    return is_horizon(known) ? unknown : std::min(known, earliest_of(unknown));
  }

  /// Whether a thread that waits until `tick` has been at rest: between tasks, in a blocked
  /// microthread, or at the first read of a pass.
  bool at_rest(int thread, Tick tick) const {
    const Threads threads(tile_);
    const Decoded& instruction = threads.instruction(thread);
    if (instruction.op == Op::next_task) return any_task_ready(instruction) >= tick;
    if (threads.operates(thread)) return is_blocked(thread);
    if (!threads.has_not_read(thread)) return false;
    const Operand first = threads.channels(thread).sources[0];
    return first.is_channel() && data_ready(first, 0) >= tick;
  }

 private:
  Tick any_emptied(Tick time) const {
    Tick tick = not_by_waiting;
    for (const bool is_output : {false, true}) {
      for (const int socket : SetBits{tile_.tasks().watched[is_output ? 1 : 0]})
        tick = std::min(tick, empty_from(socket, is_output, time));
    }
    return tick;
  }

  Tile& tile_;
  const SocketQueues* sockets_;
  Tick arrival_horizon_;
  Tick room_horizon_;
};

}  // namespace weft::fabric
