// The fabric at the end of a run: what each router does by then, and what it holds.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "analysis/hang/dead_end.hpp"
#include "analysis/live_tile.hpp"
#include "analysis/tasks/holdup.hpp"
#include "fabric/router/filter.hpp"
#include "fabric/setup.hpp"

namespace weft::analysis {

struct LiveFilter {
  CounterFilter counter;
  FilterState state;

  bool drops_next() const { return !fabric::keeps(counter, state, {}); }
  bool dropped_last() const {
    FilterState found = state;
    found.count = state.count == 0 ? state.limit : state.count - 1;
    return state.dropped > 0 && !fabric::keeps(counter, found, {});
  }
};

class LiveFabric {
 public:
  /// All three must outlive it.
  LiveFabric(const Image& image, const Setup& setup, const Snapshot& snapshot);

  const Image& image() const { return image_; }
  const Setup& setup() const { return setup_; }
  const Snapshot& snapshot() const { return snapshot_; }

  /// With its routes as they stand.
  const TileKind& kind_at(Coord pe) const;
  const TileState& state_at(Coord pe) const { return snapshot_.at(pe); }

  int position(Coord pe, const Route& route) const;
  bool is_torn_down(Coord pe, Color color) const {
    return has_color(state_at(pe).torn_down, color);
  }
  bool forwards_packets(Coord pe, Color color) const {
    return has_color(image_.kind_at(pe).packet_colors, color);
  }
  /// Whether it is one of the streams that the PE's kernel declares.
  bool is_fed_by_host(const StreamPort& at) const;
  /// Why a router has no rule for some use of a color.
  DeadEnd::Kind lack(Coord pe, Color color) const;

  /// The socket whose queue gets what the router hands to the core on a color.
  std::optional<int> reader(Coord pe, Color color) const;
  /// Whether the router has nowhere to put the next wavelet that is for the core.
  bool lacks_queue(Coord pe, Color color) const;
  std::optional<LiveFilter> filter(Coord pe, Color color) const;
  /// The packet that has begun to pass through `port`, at the end that `side` names.
  const PacketState* packet(Coord pe, Color color, Port PacketState::*side, Port port) const;

  // Each of these is null if it is empty.
  /// What has come into the router through a port.
  const BufferState* waiting(Coord pe, Port port, Color color) const;
  const BufferState* input_queue(Coord pe, Color color) const;
  const BufferState* notices(Coord pe) const;

  // For kernels that run only tasks.
  const KernelDeeds& deeds_of(const Kernel& kernel) const;
  /// Empty if the PE has no code.
  const Holdup& holdup(Coord pe, Deed deed) const;

 private:
  const Image& image_;
  const Setup& setup_;
  const Snapshot& snapshot_;
  ColorSet packet_colors_;  ///< Of any router, or meant to be.
  /// By the numbers of a kind and of a state.
  mutable std::map<std::pair<std::uint32_t, std::uint32_t>, TileKind> rewritten_;
  mutable std::map<std::tuple<std::uint32_t, std::uint32_t, Deed>, Holdup> holdups_;
  mutable std::map<const Kernel*, KernelDeeds> deeds_;
};

/// Whether its wavelets have yet to pass the router, rather than wait for the core.
inline bool is_in_router(const BufferState& buffer) {
  return buffer.kind == BufferState::Kind::link || buffer.kind == BufferState::Kind::output;
}

inline bool is_full(const BufferState* buffer) {
  return buffer != nullptr && buffer->count == buffer->capacity;
}

}  // namespace weft::analysis
