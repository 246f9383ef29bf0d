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

/// For a run whose limit is only a pause, at which there may turn out to be nothing to do.
struct SoftLimit {
  /// How far a replay may go, if all periods are like the one that has just been stepped.
  std::function<Cycle()> reach;
  /// Leaves out the pauses before this cycle, and gives the new limit.
  std::function<Cycle(Cycle)> pass_to;
  /// Once the fabric has got to the limit: leaves out that pause if it can, and gives the limit.
  std::function<Cycle()> lift;
};

class Cutter {
 public:
  Cutter(Stepper& stepper, Cycle limit, const SoftLimit* soft = nullptr)
      : stepper_(stepper), limit_(limit), soft_(soft) {}

  Cycle now() const { return fabric_.world().epoch + stepper_.now; }
  /// The latest.
  Cycle cut() const { return cut_; }

  /// One window, with no cut in view. Returns false if the run is over.
  bool step();

  /// Goes to the first possible cut that lies a whole number of periods from `like`, and chooses
  /// the lead for cuts that are at least `round` apart.
  void start(Cycle like, Cycle period, Cycle round);
  /// To the next cut, or to a later one like it if a pause is in the way.
  void go_on(
      Cycle cycles, const std::function<void()>& after_window = [] {});
  /// Goes on by whole periods until no pause is in the way of the next.
  void make_room(Cycle period);

  /// How many a replay may run from the cut.
  std::int64_t periods_left(Cycle period) const {
    return ((soft_ != nullptr ? soft_->reach() : limit_) - cut_ - lead_) / period;
  }
  /// After a replay, steps until every core has got as far as it would have at this cut, even if it
  /// is told to stop.
  void pass(Cycle cut);

 private:
  bool is_over() const;
  /// The fabric must have got to the limit. Returns whether that has moved.
  bool lift_limit();

  Stepper& stepper_;
  fabric::Fabric& fabric_ = stepper_.part->fabric;
  Cycle limit_;
  const SoftLimit* soft_;
  Cycle cut_ = 0;
  Cycle round_ = 0;
  Tick lead_ = 0;
};

}  // namespace weft::engine::forward
