#include "engine/forward/cutter.hpp"

#include <algorithm>

namespace weft::engine::forward {

void Cutter::start(Cycle like, Cycle period, Cycle round) {
  lead_ = static_cast<Tick>(std::min<Cycle>(round, stepper_.run_ahead()));
  Cycle passed = stepper_.now;
  for (fabric::Tile* tile : fabric_.tiles()) {
    if (has_code(tile)) passed = std::max(passed, tile->core().free_at - lead_);
  }
  cut_ = like;
  go_on(fabric::divide_up(std::max<Cycle>(fabric_.world().epoch + passed + 1 - like, 0), period) *
        period);
}

void Cutter::go_on(Cycle cycles, const std::function<void()>& after_window) {
  cut_ += cycles;
  if (cut_ + lead_ >= limit_) throw Over{};
  while (stepper_.step(cut_) == Stepper::Step::taken) after_window();
  if (stepper_.is_told_to_stop() || stepper_.scheduler.first_fault() ||
      stepper_.scheduler.next_tick(stepper_.now) >= never)
    throw Over{};
  const auto tick = static_cast<Tick>(cut_ - fabric_.world().epoch);
  stepper_.scheduler.run_cores_ahead(tick, tick + lead_);
  if (stepper_.scheduler.first_fault()) throw Over{};
}

void Cutter::pass(Cycle cut) {
  stepper_.is_interruptible = false;
  stepper_.advance(std::min(cut + lead_, limit_));
  stepper_.is_interruptible = true;
}

}  // namespace weft::engine::forward
