// The pipeline that a core's threads share: ready threads take turns, in a circle.
#include <bit>
#include <utility>

#include "fabric/core/datapath.hpp"
#include "fabric/core/rows.hpp"
#include "fabric/core/shake.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::fabric {
namespace {

/// Decides whose turn it is, and accounts for every cycle as busy, stalled or idle. `watched`
/// is Tile::watched, as a constant so that an ordinary run does not pay for it.
class Pipeline {
 public:
  Pipeline(Tile& tile, const Moment& moment, Witness* witness = nullptr)
      : path_{tile, moment, witness},
        core_(tile.core()),
        code_(tile.plan->code->instructions.data()) {}

  template <bool watched, bool may_starve = false>
  [[gnu::always_inline]] Tick step() {
    path_.time = static_cast<Tick>(std::max<Cycle>(core_.free_at, 0));
    try {
      path_.tile.core_due = take_turns<watched, may_starve>();
    } catch (Fault& fault) {
      halt(std::move(fault));
    }
    return path_.router_due;
  }

 private:
  /// Hands out turns for as long as it is certain who gets them, and returns when the core is next
  /// due.
  ///
  /// The hardware gives each turn to the first ready thread after the one that had the last. To do
  /// the same ahead of the router, the core must be sure that each thread which it passes over is
  /// really not ready. A thread that declines the turn says when it could run: either a tick, or a
  /// horizon before which it cannot (gates.hpp). With the threads A and B, and a turn at 12:
  ///
  ///     A: "at 15"          B: "not before 20"   nobody can run before 15, so skip to there
  ///     A: "not before 14"  B: ready             B runs, since A cannot be ready at 12
  ///     A: "not before 11"  B: ready             stop: the turn may yet turn out to be A's
  ///
  /// A thread that is alone has no one to lose a turn to, so it runs on until it must wait. Up to
  /// the horizon, so is one whose only rivals have been found to lack a wavelet.
  template <bool watched, bool may_starve>
  [[gnu::always_inline]] Tick take_turns() {
    const Tick limit = path_.moment.limit;
    while (core_.runnable != 0) {
      const Tick start = path_.time;
      if (start >= limit) return start;
      const ThreadSet runnable = core_.runnable;
      ThreadSet rivals = runnable;
      Tick soonest = never;  // The least of the ticks that the threads give,
      Tick unknown = never;  // and of their horizons.
      if (may_starve && path_.starved != 0 && start < path_.gates.next_arrival()) {
        rivals &= ~path_.starved;
        unknown = path_.gates.next_arrival();
      }
      const bool alone = (rivals & (rivals - 1)) == 0;
      const bool turn_by_turn = watched && path_.moment.world->turn_by_turn;
      path_.until = alone && !turn_by_turn ? std::min(limit, unknown) : start + 1;

      const unsigned first = core_.last_turn + 1;
      for (const int after : SetBits{std::rotr(rivals, static_cast<int>(first))}) {
        path_.running = static_cast<int>((first + after) % max_threads);
        const Tick ready = run_thread<watched>();
        if (path_.time != start) break;
        if (is_horizon(ready)) {
          unknown = std::min(unknown, earliest_of(ready));
        } else {
          soonest = std::min(soonest, ready);
        }
        if (ready == start || (unknown <= start && !alone)) return start;
      }

      if (path_.time != start) {
        end_turn<watched>(start);
      } else if (core_.runnable == runnable) {
        if (soonest >= std::min(unknown, limit)) return soonest;
        wait_until<watched>(soonest);
      }
    }
    return never;
  }

  /// Runs the thread's turns that start before Datapath::until, and the free instructions after
  /// each. Returns when it could go on, as Gates::ready does.
  template <bool watched>
  [[gnu::always_inline]] Tick run_thread() {
    Thread& self = path_.thread();
    for (;;) {
      const Decoded& instruction = code_[self.pc];
      if (path_.time >= path_.until && !instruction.free) return path_.time;
      if (watched && path_.probe() != nullptr && path_.time < path_.until) {
        path_.probe()->offer_turn(path_.moment.pe, path_.running);
      }
      if (watched && path_.witness != nullptr) path_.witness->offered(path_, instruction);
      if (const Tick ready = run<watched>(instruction, self); ready != advanced) return ready;
      if (watched && path_.witness != nullptr) path_.witness->ran(path_, instruction);
    }
  }

  template <bool watched>
  [[gnu::always_inline]] Tick run(const Decoded& instruction, Thread& self) {
    using Form = Decoded::Form;
    const Frame& frame = path_.frame;
    const auto go_on = [&](bool jumps) {
      path_.time += instruction.cycles + (jumps ? instruction.jump_cycles : 0);
      self.pc = jumps ? instruction.target : self.pc + 1;
      return advanced;
    };
    const auto branch = [&](bool jumps) {
      if (watched) path_.steered_by(jumps);
      path_.count(instruction);
      return go_on(jumps);
    };
    const auto in_range = [&](Bits index) {
      store(frame.at(instruction.destination.value), Type::i32, index);
      return instruction.b.kind == Operand::Kind::none ||
             as_integer(Type::i32, index) < as_integer(Type::i32, frame.read(instruction.b));
    };
    switch (instruction.form) {
      case Form::routine:
        instruction.routine(instruction, frame);
        path_.count(instruction);
        return go_on(false);
      case Form::spend: return go_on(false);
      case Form::jump: return go_on(true);
      case Form::jump_if_zero: return branch(frame.read(instruction.a) == 0);
      case Form::enter_range: return branch(!in_range(frame.read(instruction.a)));
      case Form::step_range:
        return branch(in_range(load(frame.at(instruction.destination.value), Type::i32) + 1));
      case Form::launch: launch<watched>(instruction); return advanced;
      case Form::end: path_.threads().end(path_.running); return not_by_waiting;
      case Form::join: return path_.threads().join(path_.running) ? go_on(false) : not_by_waiting;
      case Form::other: run_other(path_, instruction); return advanced;
      case Form::registers: return run_on_registers(path_, instruction);
      case Form::next_task: return run_next_task(path_, instruction);
      case Form::read_queue: return run_read_queue(path_, instruction);
      case Form::operation: return run_operation(path_, instruction);
      case Form::described: return run_described(path_, instruction);
      case Form::transfer: return run_transfer(path_, instruction);
      case Form::memory_vector:
        if (const FixedVector* fixed = instruction.fixed.get();
            fixed != nullptr && fixed->whole && self.stage == Thread::Stage::start &&
            fixed->cycles <= path_.until - path_.time) {
          fixed->whole->run(instruction, frame.at(0));
          path_.count(instruction, std::int64_t{fixed->whole->rows} * fixed->whole->columns);
          path_.time += static_cast<Tick>(fixed->cycles);
          ++self.pc;
          return advanced;
        }
        [[fallthrough]];
      case Form::channel_vector: return run_vector(path_, instruction);
      case Form::send_row: return run_row<Form::send_row, watched>(path_, instruction, self);
      case Form::receive_row: return run_row<Form::receive_row, watched>(path_, instruction, self);
      case Form::add_row: return run_row<Form::add_row, watched>(path_, instruction, self);
      case Form::relay_row: return run_row<Form::relay_row, watched>(path_, instruction, self);
    }
    __builtin_unreachable();
  }

  /// The parent no longer has the pipeline to itself, and the child's first free instructions run
  /// as the launch ends.
  template <bool watched>
  void launch(const Decoded& instruction) {
    const int parent = path_.running;
    const int child = path_.threads().start(parent, instruction, path_.machine.core.microthreads);
    path_.retire(instruction.cycles);
    path_.until = path_.time;
    if (code_[instruction.target].free) run_free_instructions<watched>(child);
    path_.running = parent;
  }

  template <bool watched>
  [[gnu::noinline]] void run_free_instructions(int thread) {
    path_.running = thread;
    run_thread<watched>();
  }

  template <bool watched>
  [[gnu::always_inline]] void end_turn(Tick start) {
    if constexpr (watched) {
      if (const auto& seed = path_.moment.world->setup->shake; seed && core_.runnable != 0) {
        path_.time += shake_delay(*seed, path_.moment.pe, path_.clock());
      }
      if (path_.probe() != nullptr) path_.probe()->end_turn(start, path_.time);
    }
    core_.last_turn = path_.running;
    core_.busy += path_.time - start;
    core_.free_at = path_.time;
  }

  template <bool watched>
  void wait_until(Tick tick) {
    bool at_rest = true;
    for (const int thread : SetBits{core_.runnable}) {
      at_rest = path_.gates.at_rest(thread, tick);
      if (!at_rest) break;
    }
    if (watched && path_.probe() != nullptr) {
      path_.probe()->wait_until(path_.moment.pe, tick, at_rest);
    }
    Cycle& count = at_rest ? core_.idle : core_.stalled;
    count += tick - core_.free_at;
    if (watched && path_.witness != nullptr) path_.witness->waited(path_, tick, count);
    core_.free_at = path_.time = tick;
  }

  void halt(Fault fault) {
    path_.moment.journal->record(path_.placed(std::move(fault)));
    if (path_.probe() != nullptr && path_.time > core_.free_at) {
      path_.probe()->end_turn(static_cast<Tick>(core_.free_at), path_.time);
    }
    core_.busy += path_.time - core_.free_at;
    core_.free_at = path_.time;
    core_.runnable = 0;
    path_.tile.core_due = never;
  }

  Datapath path_;
  Core& core_;
  const Decoded* code_;
};

[[gnu::noinline]] Tick step_watched(Tile& tile, const Moment& moment) {
  return Pipeline(tile, moment, moment.world->witness).step<true>();
}

/// Only vector operations note that they are starved, so other kernels need not look.
[[gnu::noinline]] Tick step_with_operations(Tile& tile, const Moment& moment) {
  return Pipeline(tile, moment).step<false, true>();
}

}  // namespace

Tick step_core(Tile& tile, const Moment& moment) {
  if (tile.watched) [[unlikely]] {
    return step_watched(tile, moment);
  }
  if (tile.plan->code->latch_bytes != 0) return step_with_operations(tile, moment);
  return Pipeline(tile, moment).step<false>();
}

}  // namespace weft::fabric
