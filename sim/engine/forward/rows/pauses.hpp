// A strand that is at rest stays as it is until a wavelet or some room reaches it. So one row can
// stand for another that rests for longer: the other does the same things later, and only the waits
// and phases that span a rest come out longer. Here the second row lags by 3 from its first rest
// on:
//
//     stand-in    busy busy wait wait busy end
//     follower    busy busy wait wait wait wait wait busy end
#pragma once

#include <map>
#include <vector>

#include "engine/forward/record/recorder.hpp"

namespace weft::engine::forward {

/// How much later one strand does what its stand-in did.
class Pauses {
 public:
  /// From here on. `rest` is a later cycle of the stand-in than any given before.
  void set_lag(Tick rest, Tick lag);
  Tick lag() const { return lags_.empty() ? 0 : lags_.back().second; }
  Cycle delayed(Cycle cycle) const;

 private:
  std::vector<std::pair<Tick, Tick>> lags_;
};

/// A Recorder that also notes which counts a longer rest would have added to.
class Timekeeper final : public Recorder {
 public:
  using Recorder::Recorder;

  /// Whether it could not tell what a longer rest would change.
  bool has_used_counter() const { return has_used_counter_; }
  void note_rest(Tick cycle) { latest_rest_ = cycle; }

  /// Corrects a row whose tiles are copies of the recorded ones.
  void lengthen(fabric::Tile* const* row, const Pauses& pauses) const;

  void ran(const fabric::Datapath& path, const fabric::Decoded& instruction) override;
  void waited(const fabric::Datapath& path, Tick until, const Cycle& count) override;
  void read(const fabric::Datapath& path, const Register& which, Word word) override;
  void wrote(const Register& which, Word word) override;

 private:
  using Count = std::pair<int, fabric::Offset>;  ///< The column of its tile, and its place there.
  struct Stretch {
    Cycle from = 0;
    Cycle until = 0;
  };

  static Count place_of(const fabric::Datapath& path, const Cycle& count);
  void add(Count count, Stretch stretch);

  std::vector<std::pair<Count, Stretch>> sums_;
  std::map<Count, Stretch> last_passes_;
  Tick latest_rest_ = -1;
  bool has_used_counter_ = false;
};

}  // namespace weft::engine::forward
