// The timing state of a fabric at a cut: all that decides what happens next, other than its values.
// Times are taken from the cut, and all that lie before it count as the same.
#pragma once

#include <string>
#include <vector>

#include "engine/forward/steering.hpp"
#include "engine/workers.hpp"
#include "fabric/fabric.hpp"

namespace weft::engine::forward {

class Timing {
 public:
  Timing(const fabric::Fabric& fabric, const SteeringTable& steering, Workers& workers)
      : fabric_(fabric), steering_(steering), workers_(workers) {}

  void remember(Cycle cut);
  /// Whether the fabric, at this cut, is as it was at the one remembered.
  bool has_returned(Cycle cut);

  /// A cheap look at one row that differed. Returns how many looks ago it was the same, or 0.
  int glance(Cycle cut);

 private:
  /// Part 0 is the cables, and the others are the rows.
  std::string describe(int part, Cycle cut) const;

  const fabric::Fabric& fabric_;
  const SteeringTable& steering_;
  Workers& workers_;
  std::vector<std::string> parts_;
  int differed_ = 0;                  ///< The part to glance at,
  std::vector<std::string> glances_;  ///< and how it was.
};

}  // namespace weft::engine::forward
