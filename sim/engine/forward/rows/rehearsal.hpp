// Works out the timing of a whole run by stepping only the trunk and the stand-ins.
//
// Its values are wrong, since every strand gives the trunk those of its stand-in. That does no harm
// if the true ones would pass every door in the same way, which is checked afterwards.
#pragma once

#include <deque>
#include <vector>

#include "engine/forward/rows/histories.hpp"

namespace weft::engine::forward {

/// A strand that is not stepped. Its number is that of its contact with the trunk.
struct Follower {
  Histories& histories;
  int row;
  Histories::Point* point = &histories.first();
  Pauses pauses;
  Excerpt* stand_in = nullptr;  ///< Once the run is over: one that has done just what it did.
};

class Rehearsal {
 public:
  Rehearsal(const Source& source, const Strands& strands);

  /// Throws a Refusal, unless all comes to rest before the limit.
  void run(Tick limit);
  Estimate estimate() const;

  Excerpt trunk;
  std::vector<Follower> followers;

 private:
  void wake_all();
  /// Takes a follower through a cycle. Returns false if it rests.
  bool follow(int number, Tick now, bool has_trunk_stepped);
  void check() const;

  Source source_;
  WorkMeter meter_{source_.fabric.image()};
  Estimate taken_;  ///< Only the cycles of the trunk and the followers.
  std::deque<Histories> histories_;
  std::vector<int> awake_;  ///< The followers that may have something to do.
  Crossings inputs_;
};

}  // namespace weft::engine::forward
