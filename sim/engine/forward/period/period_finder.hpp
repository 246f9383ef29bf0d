// Finds the number of cycles after which the fabric's timing state comes back.
#pragma once

#include "engine/forward/account.hpp"
#include "engine/forward/cutter.hpp"
#include "engine/forward/period/listener.hpp"
#include "engine/forward/period/timing.hpp"

namespace weft::engine::forward {

struct Period {
  Cycle cycles = 0;
  double seconds = 0;  ///< That stepping it takes.
};

class PeriodFinder {
 public:
  PeriodFinder(fabric::Fabric& fabric, const SteeringTable& steering, Cutter& cutter,
               Account& account)
      : fabric_(fabric), steering_(steering), cutter_(cutter), account_(account) {}

  /// Leaves the fabric at a cut, in the state that `timing` remembers. Throws a Refusal, or Over.
  Period find(Timing& timing);
  /// What repeats only briefly may be part of something that repeats for long. So after an attempt
  /// that was not worthwhile, it listens for twice as long before it believes a rhythm.
  void learn(bool was_worthwhile);
  /// Whether it has been listening for a while, and has heard no rhythm.
  bool is_at_a_loss() const { return is_at_a_loss_; }

 private:
  fabric::Tile& next_tile();
  Period listen(Timing& timing);
  std::optional<Period> confirm(const Rhythm& rhythm, const Listener& listener, Timing& timing);
  void pay_for_beats(const Listener& listener);

  fabric::Fabric& fabric_;
  const SteeringTable& steering_;
  Cutter& cutter_;
  Account& account_;
  std::size_t tiles_heard_ = 0;
  // In beats: how long the latest PE was heard for, and how long the next is to be.
  std::size_t heard_ = 0;
  std::size_t least_beats_ = 0;
  std::size_t most_beats_ = 2048;
  bool is_at_a_loss_ = false;
};

}  // namespace weft::engine::forward
