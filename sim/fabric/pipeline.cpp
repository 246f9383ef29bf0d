// The pipeline that a core's threads share: ready threads take turns, in a circle.
#include <bit>

#include "fabric/executor.hpp"
#include "fabric/shake.hpp"

namespace weft::fabric {
namespace {

struct Turn {
  int thread = -1;  ///< None if the core cannot tell before its router has reached `tick`.
  Tick tick = never;
};

/// The next turn at or after `earliest`.
Turn next_turn(const Core& core, const Executor& executor, Tick earliest) {
  const int first = core.last_turn + 1;
  Turn best;
  Tick doubt = never;  // The earliest that a thread which waits for the unknown could be ready.
  for (ThreadSet left = std::rotr(core.runnable, first); left != 0; left &= left - 1) {
    const int thread = (first + std::countr_zero(left)) % max_threads;
    const Tick ready =
        executor.is_gated(thread) ? executor.gates().ready(executor.instruction_of(thread)) : 0;
    if (ready >= never) {
      doubt = std::min(doubt, ready - never);
    } else if (ready < best.tick) {
      best = {thread, std::max(ready, earliest)};
      if (ready <= earliest) break;
    }
  }
  if (doubt <= best.tick) best.thread = -1;
  return best;
}

bool all_at_rest(const Core& core, const Executor& executor, Tick until) {
  for (ThreadSet left = core.runnable; left != 0; left &= left - 1) {
    const int thread = std::countr_zero(left);
    if (!executor.gates().at_rest(thread, executor.instruction_of(thread), until)) return false;
  }
  return true;
}

/// Returns when the core is next due.
Tick take_turns(Core& core, Executor& executor, const Moment& moment) {
  const std::optional<std::uint64_t>& shake = moment.world->setup->shake;
  while (core.runnable != 0) {
    const auto earliest = static_cast<Tick>(std::max<Cycle>(core.free_at, moment.now));
    const auto [thread, tick] = next_turn(core, executor, earliest);
    if (thread < 0 || tick >= moment.limit) return tick;
    if (tick > core.free_at) {
      (all_at_rest(core, executor, tick) ? core.idle : core.stalled) += tick - core.free_at;
      core.free_at = tick;
    }

    const bool gated = executor.is_gated(thread);
    const bool alone = std::has_single_bit(core.runnable) && !shake;
    const Tick end = executor.run(thread, tick, alone ? moment.limit : tick + 1);
    if (gated && end == tick) return tick;
    core.last_turn = thread;
    core.busy += end - tick;
    core.free_at = end;
    if (shake && core.runnable != 0) [[unlikely]] {
      const int delay = shake_delay(*shake, moment.pe, moment.world->epoch + end);
      core.busy += delay;
      core.free_at += delay;
    }
  }
  return never;
}

}  // namespace

Tick step_core(Tile& tile, const Moment& moment) {
  Core& core = tile.core();
  Executor executor(tile, moment);
  try {
    tile.core_due = take_turns(core, executor, moment);
  } catch (Fault& thrown) {
    const Fault fault = executor.locate(std::move(thrown));
    const Cycle end = fault.cycle - moment.world->epoch;
    core.busy += end - core.free_at;
    core.free_at = end;
    core.runnable = 0;
    core.faulted = true;
    tile.core_due = never;
    moment.journal->record(fault);
  }
  return executor.router_due();
}

}  // namespace weft::fabric
