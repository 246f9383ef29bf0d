// What a router must still do with the head wavelet of a lane before it can let go of it.
#pragma once

#include "fabric/router/filter.hpp"
#include "fabric/router/packets.hpp"

namespace weft::fabric {

/// What a screened branch comes to for a wavelet.
inline Branch screen(Tile& tile, Branch branch, Wavelet wavelet) {
  const TileKind& kind = *tile.plan->floor->kind;
  if (kind.rewrites.recolors_inputs())
    branch.queue = tile.configuration().input_of[number(branch.color)];
  branch.kind = branch.queue != 0 ? Branch::Kind::core : Branch::Kind::closed;
  if (branch.filter >= 0 &&
      !keeps(kind.filters[branch.filter].counter, tile.filters()[branch.filter], wavelet)) {
    branch.kind = Branch::Kind::filtered;
    branch.cost = 0;
  }
  return branch;
}

/// A copy has gone down a branch that has a filter.
inline void count_at_filter(Tile& tile, const Branch& branch, Wavelet wavelet) {
  FilterState& filter = tile.filters()[branch.filter];
  count(tile.plan->floor->kind->filters[branch.filter].counter, filter, wavelet);
  ++(branch.kind == Branch::Kind::filtered ? filter.dropped : filter.kept);
}

class Departure {
 public:
  Departure(Tile& tile, const Lane& lane, const RouterSetting& router, Coord pe, Tick now)
      : tile_(tile),
        lane_(lane),
        queue_(tile.queue(lane.queue)),
        wavelet_(queue_.head().wavelet()) {
    if (wavelet_.kind == Wavelet::Kind::flip) return;
    fanout_ = carries_packets(tile, lane)
                  ? packet_fanout(tile, lane, pe, now)
                  : find_fanout(tile.routes(), router, lane.port, lane.color);
  }

  Wavelet wavelet() const { return wavelet_; }
  Fanout fanout() const { return fanout_; }
  /// Nothing accepts it for now.
  bool is_refused() const { return fanout_ == 0 && wavelet_.kind != Wavelet::Kind::flip; }

  Fanout owed() const {
    const Fanout copies = fanout_ & ~queue_.branches_done;
    return wavelet_.kind == Wavelet::Kind::control ? owed_of_control(copies) : copies;
  }

  const Branch& branch(int bit) {
    const Branch& planned = tile_.plan->branch(lane_, bit);
    return planned.kind == Branch::Kind::screened ? screened_ = screen(tile_, planned, wavelet_)
                                                  : planned;
  }

 private:
  /// The core hears of a teardown last, when the wavelet has gone everywhere else.
  Fanout owed_of_control(Fanout copies) const {
    const CommandList commands(wavelet_.payload);
    for (const int bit : SetBits{commands.kept_from_core() ? copies : 0U}) {
      const Branch::Kind kind = tile_.plan->branch(lane_, bit).kind;
      if (kind != Branch::Kind::link && kind != Branch::Kind::cable) copies &= ~(1U << bit);
    }
    if (copies != 0 || commands.first() != Command::teardown || tile_.plan->floor->notices == 0)
      return copies;
    for (const bool swapped : {false, true}) {
      if (is_accepted(fanout_, swapped)) copies |= copy_through(Exit::notice, swapped);
    }
    return copies & ~queue_.branches_done;
  }

  Tile& tile_;
  const Lane& lane_;
  const Queue& queue_;
  Branch screened_;
  Wavelet wavelet_;
  Fanout fanout_ = 0;
};

}  // namespace weft::fabric
