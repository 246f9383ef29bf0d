// Routers that combine wavelets. No such machine is public, so all of this is assumed.
//
// Of the lanes at a combining position's inputs, the one at the last port *leads*. Once each has
// data at its head, the router takes those of the others, and puts the result in place of the
// leader's. That wavelet then leaves like any other, in the same cycle if it can:
//
//     [CR>L ; combine=sum]     R: 2 5      C: 10       becomes       R: 5      C: 12
#pragma once

#include <boost/container/static_vector.hpp>

#include "fabric/router/hop.hpp"

namespace weft::fabric {

/// In Queue::branches_done: the head wavelet is a result already. No copy has this bit.
inline constexpr Fanout combined_bit = 1U << exit_count;

/// What must happen to the head wavelet of a lane before it may leave.
class Combination {
 public:
  Combination(Tile& tile, const RouterSetting& router, const Lane& lane);

  bool is_needed() const { return !ports_.empty(); }
  /// Whether its lane leads, and every input has data that has arrived by then.
  bool is_ready(Tick now) const;
  void make(RouterCycle& cycle, const Moment& moment) const;

 private:
  Tile& tile_;
  const Lane& lane_;
  PortSet ports_;
  boost::container::static_vector<const Lane*, all_ports.size()> inputs_;  ///< In order of port.
};

}  // namespace weft::fabric
