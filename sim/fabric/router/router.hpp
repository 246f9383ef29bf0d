// The router. In each cycle every lane may send its head wavelet down the branches of its route.
// Lanes that want one port take turns: the one that has waited longest goes first. Where links are
// wider than one wavelet, the lanes that sent data then get further turns, up to that width.
//
// The general router, in router.cpp, can do everything. But nearly always a wavelet is plain data
// with one way to go and no rival for its port. That case has a fast path here, to be compiled into
// the engine's loop, which hands over the lanes that are left as soon as it meets anything else.
// Multicasts, and wavelets that wait at a switch, have a second fast path in router.cpp.
#pragma once

#include <bit>

#include "fabric/router/hop.hpp"

namespace weft::fabric {

/// Serves the `lanes`, at least one, of a router whose setting is still as the cycle began.
RouterCycle serve_any_lanes(RouterCycle cycle, LaneSet lanes, const Moment& moment);

/// Moves the wavelets that can move in the cycle `now`. The neighbors must have finished the cycle
/// before, and must not have started the one after.
[[gnu::always_inline]] inline Wakeups step_router(Tile& tile, const Moment& moment) {
  const Plan& plan = *tile.plan;
  const Lane* lanes = plan.lanes.data();
  RouterCycle cycle{tile, moment.now, plan.bandwidth, *moment.journal};
  LaneSet left = tile.pending;
  if (!tile.general) [[likely]] {
    for (; left != 0; left &= left - 1) {
      const Lane& lane = lanes[std::countr_zero(left)];
      Queue& queue = tile.queue(lane.queue);
      const Slot head = queue.head();
      if (!head.has_arrived_by(cycle.now)) {
        cycle.wake_at(head.arrival());
        continue;
      }
      const Branch* only = lane.only_branch(tile.router.switches);
      if (only == nullptr || head.wavelet().kind != Wavelet::Kind::data) break;
      // A switch may have turned while the wavelet was half way through a multicast.
      if (lane.switch_mask != 0 && queue.branches_done != 0) break;
      const Progress progress =
          cycle.deliver(*only, {head.wavelet().payload}, only->cost + lane.cost);
      if (progress == Progress::port_taken) break;
      if (progress == Progress::moved) cycle.release(lane, queue);
    }
  }
  if (left != 0) [[unlikely]] {
    const RouterCycle after = serve_any_lanes(cycle, left, moment);
    cycle.bandwidth = after.bandwidth;
    cycle.wakeups = after.wakeups;
  }
  if (cycle.bandwidth != plan.bandwidth) moment.journal->note_move(moment.cycle);
  return cycle.wakeups;
}

[[gnu::always_inline]] inline Wakeups step_tile(Tile& tile, const Moment& moment) {
  Wakeups wakeups = step_router(tile, moment);
  if (tile.core_due <= moment.now) wakeups.self = std::min(wakeups.self, step_core(tile, moment));
  wakeups.self = std::min(wakeups.self, tile.core_due);
  return wakeups;
}

/// Whether some wavelet could move, now or later, with no help from a core or another router.
bool router_can_move(Tile& tile, Coord pe);

}  // namespace weft::fabric
