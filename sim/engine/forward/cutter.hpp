// Takes the fabric from cut to cut.
//
// A *cut* is a cycle before which every router and core has done everything, and from which no
// router has done anything. A core that need not wait may be beyond it, by up to the *lead*. So
// most cores stand at their next transfer, and like PEs at the same one, although their times
// differ.
#pragma once

#include <functional>

#include "engine/stepper.hpp"

namespace weft::engine::forward {

/// Thrown when the run has ended, has faulted, is interrupted, or is too near its limit.
struct Over {};

class Cutter {
 public:
  Cutter(Stepper& stepper, Cycle limit) : stepper_(stepper), limit_(limit) {}

  Cycle now() const { return fabric_.world().epoch + stepper_.now; }
  /// The latest.
  Cycle cut() const { return cut_; }

  /// One window, with no cut in view. Returns false if the run is over.
  bool step() {
    return !stepper_.scheduler.first_fault() && stepper_.step(limit_) == Stepper::Step::taken;
  }

  /// Goes to the first possible cut that lies a whole number of periods from `like`, and chooses
  /// the lead for cuts that are at least `round` apart.
  void start(Cycle like, Cycle period, Cycle round);
  void go_on(
      Cycle cycles, const std::function<void()>& after_window = [] {});

  /// How many fit between the cut and the limit.
  std::int64_t periods_left(Cycle period) const { return (limit_ - cut_ - lead_) / period; }
  Cycle limit() const { return limit_; }
  void set_limit(Cycle limit) { limit_ = limit; }
  /// Steps until every core has got as far as it would have at this cut, even if it is told to
  /// stop.
  void pass(Cycle cut);

 private:
  Stepper& stepper_;
  fabric::Fabric& fabric_ = stepper_.part->fabric;
  Cycle limit_;
  Cycle cut_ = 0;
  Tick lead_ = 0;
};

}  // namespace weft::engine::forward
