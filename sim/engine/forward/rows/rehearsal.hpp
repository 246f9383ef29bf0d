// Works out the timing of a whole run by stepping only the trunk and the stand-ins.
//
// Its values are wrong, since every strand gives the trunk those of its stand-in. That does no harm
// if the true ones would pass every door in the same way, which is checked afterwards.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "engine/forward/rows/histories.hpp"

namespace weft::engine::forward {

/// A strand that is not stepped. Its number is that of its seam with the trunk.
struct Follower {
  Histories& histories;
  int row;
  Histories::Point* point = &histories.first();
  Pauses pauses;
  Excerpt* stand_in = nullptr;  ///< Once the run is over: one that has done just what it did.
};

class Rehearsal {
 public:
  Rehearsal(const Source& source, const Strands& strands, const Trial& trial);

  /// Throws a Refusal, unless all comes to rest before the limit.
  void run(Tick limit, const std::function<bool()>& is_told_to_stop);

  Excerpt trunk;
  std::vector<Follower> followers;

 private:
  void wake_all();
  /// Takes a follower through a cycle. Returns false if it rests.
  bool follow(int number, Tick now, bool has_trunk_stepped);
  void check() const;

  Budget& budget_;
  std::deque<Histories> histories_;
  std::vector<int> awake_;  ///< The followers that may have something to do.
  Crossings inputs_;
};

}  // namespace weft::engine::forward
