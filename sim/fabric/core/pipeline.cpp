// The pipeline that a core's threads share: ready threads take turns, in a circle.
#include <bit>
#include <utility>

#include "fabric/core/executor.hpp"
#include "fabric/core/rows.hpp"
#include "fabric/core/shake.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::fabric {

/// Runs the thread's turns that start before `until_`, and the free instructions after each.
/// Returns when it could go on, as Gates::ready does.
template <bool turn_by_turn>
[[gnu::always_inline]] inline Tick Executor::run_thread() {
  using Form = Decoded::Form;
  Thread& self = thread();
  const auto go_to = [&](const Decoded& from, bool jumps) {
    time_ += from.cycles;
    self.pc = jumps ? from.target : self.pc + 1;
  };
  for (;;) {
    const Decoded& instruction = code_[self.pc];
    if (time_ >= until_ && !instruction.free) return time_;
    if (turn_by_turn && probe() != nullptr && time_ < until_)
      probe()->offer_turn(moment_.pe, running_);
    Tick outcome = goes_on;
    switch (instruction.form) {
      case Form::arithmetic:
        instruction.routine(instruction, frame_);
        go_to(instruction, false);
        continue;
      case Form::jump: go_to(instruction, true); continue;
      case Form::jump_if_zero: go_to(instruction, frame_.integer(instruction.a) == 0); continue;
      case Form::step_range: {
        Word* index = frame_.at(instruction.destination.value);
        const Bits next = load(index, Type::i32) + 1;
        store(index, Type::i32, next);
        go_to(instruction,
              instruction.b.kind == Operand::Kind::none ||
                  as_integer(Type::i32, next) < as_integer(Type::i32, frame_.read(instruction.b)));
        continue;
      }
      case Form::fork: start_thread(instruction); continue;
      case Form::end: end_thread(); return not_by_waiting;
      case Form::other: run_other(instruction); continue;
      case Form::join:
        if (self.children > 0) {
          core_.runnable &= ~running_bit();
          return not_by_waiting;
        }
        go_to(instruction, false);
        continue;
      case Form::block:
        if (const FixedVector* fixed = instruction.fixed.get();
            fixed != nullptr && fixed->whole && self.stage == Thread::Stage::start &&
            fixed->cycles <= until_ - time_) {
          fixed->whole->run(instruction, frame_.at(0));
          time_ += static_cast<Tick>(fixed->cycles);
          ++self.pc;
          continue;
        }
        [[fallthrough]];
      case Form::stream: outcome = run_vector(instruction); break;
      case Form::transfer: outcome = run_transfer(instruction); break;
      case Form::send_row: outcome = run_row<Form::send_row>(instruction, self); break;
      case Form::receive_row: outcome = run_row<Form::receive_row>(instruction, self); break;
      case Form::accumulate_row: outcome = run_row<Form::accumulate_row>(instruction, self); break;
      case Form::relay_row: outcome = run_row<Form::relay_row>(instruction, self); break;
    }
    if (outcome != goes_on) return outcome;
  }
}

void Executor::run_free_instructions(int thread) {
  running_ = thread;
  run_thread<false>();
}

/// Returns when the core is next due.
template <bool turn_by_turn>
[[gnu::always_inline]] inline Tick Executor::take_turns() {
  const Tick limit = moment_.limit;
  while (core_.runnable != 0) {
    const Tick start = time_;
    if (start >= limit) return start;
    const ThreadSet runnable = core_.runnable;
    const bool alone = (runnable & (runnable - 1)) == 0;
    until_ = alone && !turn_by_turn ? limit : start + 1;

    // Offers the turn to each thread. If none takes it, they have said when they could.
    Tick soonest = never;
    Tick doubt = never;  // The earliest that one which waits for the unknown could be ready.
    const unsigned first = core_.last_turn + 1;
    for (ThreadSet left = std::rotr(runnable, static_cast<int>(first)); left != 0;
         left &= left - 1) {
      running_ = static_cast<int>((first + std::countr_zero(left)) % max_threads);
      const Tick ready = run_thread<turn_by_turn>();
      if (time_ != start) break;
      if (is_horizon(ready)) {
        doubt = std::min(doubt, earliest_of(ready));
      } else {
        soonest = std::min(soonest, ready);
      }
      if (ready == start || (doubt <= start && !alone)) return start;
    }

    if (time_ != start) {
      end_turn<turn_by_turn>(start);
    } else if (core_.runnable == runnable) {
      if (soonest >= std::min(doubt, limit)) return soonest;
      wait_until<turn_by_turn>(soonest);
    }
  }
  return never;
}

template <bool turn_by_turn>
[[gnu::always_inline]] inline void Executor::end_turn(Tick start) {
  if constexpr (turn_by_turn) {
    const auto& seed = moment_.world->setup->shake;
    if (seed && core_.runnable != 0) time_ += shake_delay(*seed, moment_.pe, clock());
    if (probe() != nullptr) probe()->end_turn(start, time_);
  }
  core_.last_turn = running_;
  core_.busy += time_ - start;
  core_.free_at = time_;
}

template <bool turn_by_turn>
void Executor::wait_until(Tick tick) {
  bool at_rest = true;
  for (ThreadSet left = core_.runnable; left != 0 && at_rest; left &= left - 1) {
    const int thread = std::countr_zero(left);
    at_rest = gates_.at_rest(thread, instruction_of(thread), tick);
  }
  if (turn_by_turn && probe() != nullptr) probe()->wait_until(moment_.pe, tick, at_rest);
  (at_rest ? core_.idle : core_.stalled) += tick - core_.free_at;
  core_.free_at = tick;
  time_ = tick;
}

void Executor::halt(Fault fault) {
  fault.cycle = clock();
  fault.pe = moment_.pe;
  fault.pc = thread().pc;
  moment_.journal->record(std::move(fault));
  if (probe() != nullptr && time_ > core_.free_at) {
    probe()->end_turn(static_cast<Tick>(core_.free_at), time_);
  }
  core_.busy += time_ - core_.free_at;
  core_.free_at = time_;
  core_.runnable = 0;
  tile_.core_due = never;
}

template <bool turn_by_turn>
[[gnu::always_inline]] inline Tick Executor::run() {
  time_ = static_cast<Tick>(std::max<Cycle>(core_.free_at, 0));
  try {
    tile_.core_due = take_turns<turn_by_turn>();
  } catch (Fault& fault) {
    halt(std::move(fault));
  }
  return router_due_;
}

namespace {

[[gnu::noinline]] Tick step_turn_by_turn(Tile& tile, const Moment& moment) {
  return Executor(tile, moment).run<true>();
}

}  // namespace

Tick step_core(Tile& tile, const Moment& moment) {
  if (moment.world->turn_by_turn) [[unlikely]] {
    return step_turn_by_turn(tile, moment);
  }
  return Executor(tile, moment).run<false>();
}

}  // namespace weft::fabric
