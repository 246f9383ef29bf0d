#include "engine/forward/cutter.hpp"

#include <algorithm>
#include <utility>

namespace weft::engine::forward {

bool Cutter::is_over() const {
  return stepper_.is_told_to_stop() || stepper_.scheduler.first_fault() ||
         stepper_.scheduler.next_tick(stepper_.now) >= never;
}

bool Cutter::lift_limit() {
  if (soft_ == nullptr || is_over()) return false;
  const Cycle before = std::exchange(limit_, soft_->lift());
  return limit_ > before;
}

bool Cutter::step() {
  return !stepper_.scheduler.first_fault() &&
         (stepper_.step(limit_) == Stepper::Step::taken || lift_limit());
}

void Cutter::start(Cycle like, Cycle period, Cycle round) {
  round_ = round;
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
  while (cut_ + lead_ >= limit_) {
    if (soft_ == nullptr) throw Over{};
    const Cycle pause = limit_;
    if (!stepper_.advance(pause) || !lift_limit()) throw Over{};
    while (cut_ < pause) cut_ += std::max(cycles, round_);
  }
  while (stepper_.step(cut_) == Stepper::Step::taken) after_window();
  if (is_over()) throw Over{};
  const auto tick = static_cast<Tick>(cut_ - fabric_.world().epoch);
  stepper_.scheduler.run_cores_ahead(tick, tick + lead_);
  if (stepper_.scheduler.first_fault()) throw Over{};
}

void Cutter::make_room(Cycle period) {
  while (cut_ + period + lead_ >= limit_) go_on(period);
}

void Cutter::pass(Cycle cut) {
  if (soft_ != nullptr) limit_ = soft_->pass_to(cut);
  stepper_.is_interruptible = false;
  stepper_.advance(std::min(cut + lead_, limit_));
  stepper_.is_interruptible = true;
}

}  // namespace weft::engine::forward
