// A run with a host, up to a limit, from its loading to its Outcome.
#pragma once

#include "engine/host/conductor.hpp"

namespace weft::engine {

class HostedRun {
 public:
  HostedRun(const Image& image, const Setup& setup, Cycle limit, const Options& options)
      : stepper_(image, setup, lone_rank(), options), limit_(limit) {}

  /// Returns false if the run ended short of the goal.
  bool catch_up(Goal goal);
  Outcome finish();

  CallQueue& calls() { return conductor_.calls(); }
  std::shared_ptr<const Memories> memories() const;

 private:
  Stepper stepper_;
  Conductor conductor_{stepper_, true};
  Cycle limit_;
  bool interrupted_ = false;
  double seconds_ = 0;
};

}  // namespace weft::engine
