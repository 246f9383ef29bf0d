// The whole fabric at evenly spaced cycles: the heat map and the timeline of the page.
#pragma once

#include "viewer/replay/narrator.hpp"
#include "viewer/replay/tally.hpp"

namespace weft::replay {

class Overview {
 public:
  Overview(const Image& image, const Narrator& narrator, const Rect& focus, Cycle last);

  /// The first cycle after `cycle` that it wants to see.
  Cycle next_after(Cycle cycle) const;
  bool wants(Cycle cycle) const { return cycle % interval_ == 0 || cycle == last_; }
  void look(const fabric::Fabric& fabric, Cycle cycle);

  Json json() const;

 private:
  /// Two digits for each PE in focus: the ninths of the cycles since the last look in which it was
  /// busy, and in which it was busy or stalled.
  std::string ninths_in_focus(const fabric::Fabric& fabric, Cycle cycle);

  PhaseTally tally_;
  std::vector<std::int64_t> pes_with_phase_;  ///< Of those that it looks at.
  std::vector<Coord> focus_;
  std::vector<Usage> usage_in_focus_;  ///< At the last look.
  Cycle last_;
  int stride_ = 1;  ///< One PE stands for a square of this side.
  Cycle interval_ = 1;
  Json samples_ = Json::array();
};

}  // namespace weft::replay
