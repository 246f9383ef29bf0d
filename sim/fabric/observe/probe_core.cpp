// The cores' events. A thread's wait is told when it is over, and split by what it lacked: first a
// FIFO or its children, then a wavelet, then room, and at last only the pipeline.
#include <algorithm>
#include <limits>
#include <utility>

#include "fabric/core/gates.hpp"
#include "fabric/observe/inspect.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::fabric {

Probe::Readiness Probe::readiness(Tile& tile, int thread) const {
  const Gates gates(tile);
  const auto cycle_of = [&](Tick tick) {
    return is_horizon(tick) ? std::numeric_limits<Cycle>::max() : world_.epoch + tick;
  };
  const Decoded& instruction = Threads(tile).instruction(thread);
  Readiness ready{.joins = instruction.op == Op::join};
  if (instruction.op == Op::next_task) {
    ready = {.wavelet = cycle_of(never), .on_fifo = true, .between_tasks = true};
    for (const int task : SetBits{gates.candidate_tasks(instruction)}) {
      if (gates.task_ready(task) == 0 && gates.trigger_of(tile.kernel().tasks[task]) == 0) {
        ready.on_fifo = false;
      } else {
        ready.wavelet = std::min(ready.wavelet, cycle_of(gates.task_ready(task)));
      }
    }
  }
  if (Threads(tile).operates(thread) && gates.is_blocked(thread))
    return {.on_fifo = true, .rests_on = Activity::fifo};

  gates.for_each_need_of(thread, [&](const Need& need) {
    if (need.wait() == Activity::fifo) {
      ready.on_fifo |= is_horizon(need.ready);
      return;
    }
    Cycle& cycle = need.sends ? ready.room : ready.wavelet;
    cycle = std::max(cycle, cycle_of(need.ready));
  });
  if (!instruction.gated(tile.threads()[thread].in_elements())) return ready;
  const Channels channels = Threads(tile).channels(thread);
  if (channels.source_count > 0 && Threads(tile).has_not_read(thread)) {
    ready.rests_on = is_socket(channels.sources[0]) ? Activity::wavelet : Activity::fifo;
  }
  return ready;
}

void Probe::offer_turn(Coord pe, int thread) {
  Tile& tile = *fabric_.tile(pe);
  const Decoded& instruction = Threads(tile).instruction(thread);
  const Channels channels = Threads(tile).channels(thread);
  offer_ = {.pe = pe,
            .thread = thread,
            .pc = tile.threads()[thread].pc,
            .configures = instruction.configures && instruction.op == Op::write_register};
  offer_ready_ = readiness(tile, thread);

  const auto before = [&](const Operand& operand, Offset SocketQueues::*side) -> Turn::Transfer {
    if (!is_socket(operand)) return {};
    const Offset queue = tile.sockets()[operand.value].*side;
    return {buffer_at(pe, queue), tile.queue(queue).size()};
  };
  for (int i = 0; i < channels.source_count; ++i) {
    const Turn::Transfer read = before(channels.sources[i], &SocketQueues::input);
    auto* same = std::ranges::find(offer_.received, read.buffer, &Turn::Transfer::buffer);
    if (same == offer_.received.end()) {
      offer_.received[i] = read;
    } else if (read.buffer != no_buffer) {
      ++same->needed;
    }
  }
  offer_.sent = before(channels.destination, &SocketQueues::output);
}

void Probe::start_task(Offset queue) {
  const BufferId buffer = buffer_at(offer_.pe, queue);
  offer_.received[0] = {buffer, queue_of(buffer).size()};
}

void Probe::await_room(Offset queue) { offer_.sent = {buffer_at(offer_.pe, queue)}; }

void Probe::end_turn(Tick start, Tick end) {
  Turn& turn = offer_;
  turn.start = world_.epoch + start;
  turn.end = world_.epoch + end;
  const auto count_moved = [&](Turn::Transfer& transfer) {
    if (transfer.buffer == no_buffer) return;
    transfer.wavelets = std::abs(queue_of(transfer.buffer).size() - transfer.wavelets);
  };
  std::ranges::for_each(turn.received, count_moved);
  count_moved(turn.sent);

  Interval& running = tiles_[turn.pe].running;
  if (running.end != turn.start || running.thread != turn.thread || running.pc != turn.pc ||
      running.end == running.start) {
    tell_interval(running);
    tell_waits({.pe = turn.pe, .thread = turn.thread, .pc = turn.pc, .end = turn.start},
               offer_ready_);
    running = {turn.pe, turn.thread, turn.pc, Activity::running, turn.start};
  }
  running.end = turn.end;
  watch_of(turn.pe, turn.thread).since = turn.end;
  watch_threads(turn.pe, turn.end);
  tell(&Observer::on_turn, turn);
}

/// Notes the threads that a turn has started, and those that only another turn can set free.
void Probe::watch_threads(Coord pe, Cycle now) {
  Tile& tile = *fabric_.tile(pe);
  TileWatch& watch = tiles_[pe];
  const ThreadSet started = tile.core().alive & ~watch.alive;
  for (const int thread : SetBits{watch.held}) watch_of(pe, thread).held_until = now;
  for (const int thread : SetBits{started}) watch_of(pe, thread).since = now;
  watch.alive = tile.core().alive;
  watch.held = 0;
  for (const int thread : SetBits{watch.alive}) {
    const Readiness ready = readiness(tile, thread);
    const bool is_held = ready.joins ? tile.threads()[thread].children > 0 : ready.on_fifo;
    if (is_held) watch.held |= thread_bit(thread);
  }
}

void Probe::tell_interval(const Interval& interval) const {
  if (interval.end > interval.start) tell(&Observer::on_interval, interval);
}

/// From the thread's last turn up to `wait.end`.
void Probe::tell_waits(Interval wait, const Readiness& ready) {
  const ThreadWatch& watch = watch_of(wait.pe, wait.thread);
  const Cycle last = std::exchange(wait.end, watch.since);
  const auto waits = [&](Activity cause, Cycle until) {
    wait.activity = cause == ready.rests_on ? Activity::rest : cause;
    wait.start = wait.end;
    wait.end = std::max(wait.start, std::min(until, last));
    tell_interval(wait);
  };
  const Cycle held_until = ready.on_fifo ? last : watch.held_until;
  if (ready.between_tasks) {
    waits(Activity::rest, std::min(held_until, ready.wavelet));
  } else {
    waits(ready.joins ? Activity::join : Activity::fifo, held_until);
    waits(Activity::wavelet, ready.wavelet);
    waits(Activity::room, ready.room);
  }
  waits(Activity::pipeline, last);
}

/// Of the threads that are not at rest, one that lacks a wavelet is blamed first, and one that
/// waits on a FIFO last.
Activity Probe::cause_of_stall(Tile& tile, Cycle until) const {
  Activity first = Activity::rest;
  for (const int thread : SetBits{tile.core().runnable}) {
    const Readiness ready = readiness(tile, thread);
    Activity cause = ready.wavelet >= until ? Activity::wavelet : Activity::room;
    if (ready.on_fifo) cause = Activity::fifo;
    if (cause != ready.rests_on && !ready.joins && !ready.between_tasks)
      first = std::min(first, cause);
  }
  return first == Activity::rest ? Activity::wavelet : first;
}

void Probe::wait_until(Coord pe, Tick tick, bool at_rest) {
  Tile& tile = *fabric_.tile(pe);
  const Activity cause = at_rest ? Activity::rest : cause_of_stall(tile, world_.epoch + tick);
  tell(&Observer::on_gap, {pe, cause, tick - tile.core().free_at});
}

void Probe::wait_for_host(Coord pe, Tick tick, bool at_rest) {
  wait_until(pe, tick, at_rest);
  watch_of(pe, 0).held_until = world_.epoch + tick;
}

void Probe::finish_core(Coord pe, Cycle cycles) {
  Tile& tile = *fabric_.tile(pe);
  TileWatch& watch = tiles_[pe];
  watch.running.end = std::min(watch.running.end, cycles);
  tell_interval(watch.running);
  watch_threads(pe, cycles);
  for (const int thread : SetBits{watch.alive}) {
    tell_waits({.pe = pe, .thread = thread, .pc = tile.threads()[thread].pc, .end = cycles},
               readiness(tile, thread));
  }

  if (const Cycle left = cycles - busy_until(tile, world_.epoch); left > 0) {
    TileState state;
    describe(&tile, state);
    tell(&Observer::on_gap,
         {pe, at_rest(state) ? Activity::rest : cause_of_stall(tile, cycles), left});
  }
}

}  // namespace weft::fabric
