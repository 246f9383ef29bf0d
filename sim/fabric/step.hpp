// What a step of a tile is given and gives back. router.hpp puts the two halves together: the
// router goes on by one cycle, and the core as far as can be known.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "fabric/host_streams.hpp"
#include "fabric/journal.hpp"
#include "fabric/setup.hpp"
#include "fabric/tile.hpp"
#include "machine/machine_spec.hpp"

namespace weft::fabric {

class Probe;
class Witness;

/// A wavelet on a cable.
struct InTransit {
  Cycle arrival = 0;
  Wavelet wavelet;
};

/// What a tile sees of the world beyond its neighbors. Each stream, and each end of a cable,
/// belongs to one tile.
struct Surroundings {
  const Image* image = nullptr;
  const MachineSpec* machine = nullptr;
  const Setup* setup = nullptr;
  Cycle epoch = 0;                      ///< The cycle of tick 0.
  std::vector<std::size_t> words_sent;  ///< Of each input stream.
  std::vector<std::vector<std::uint32_t>> words_received;
  HostStreams host_inputs;
  HostStreams host_outputs;
  std::vector<std::vector<std::uint32_t>> host_words;  ///< So far, for each of `host_inputs`.
  int cable_cycles = 0;
  std::vector<std::vector<InTransit>> cable_starts;  ///< Sent, and not yet given to Fabric::land.
  std::vector<std::deque<InTransit>> cable_ends;     ///< Waiting for room in the far router.
  Probe* probe = nullptr;                            ///< If the run has observers.
  Witness* witness = nullptr;
  /// No two turns may be run as one: each is shaken or observed, or the fast paths are off.
  bool turn_by_turn = false;

  /// Of an input stream.
  const std::vector<std::uint32_t>& words_of(std::size_t stream) const {
    return stream < host_inputs.first() ? setup->inputs[stream].words
                                        : host_words[stream - host_inputs.first()];
  }
};

struct Moment {
  Surroundings* world = nullptr;
  Journal* journal = nullptr;
  Cycle cycle = 0;  ///< `now`, on the global clock.
  Tick now = 0;
  Tick limit = 0;  ///< The core starts no turn from this tick on. It is later than `now`.
  Coord pe;
};

/// Who needs to be stepped next because of a step. Stepping anyone more often changes nothing.
struct Wakeups {
  Tick self = never;
  PortSet takers;   ///< Neighbors, when what was sent to them arrives.
  PortSet senders;  ///< Neighbors that waited for room, in the next cycle.
};

/// Takes every turn before `limit` that no wavelet or room still to come could change. The router
/// must have finished the cycle `now`. Sets Tile::core_due, and returns the first tick at which
/// this gives the router something to do.
Tick step_core(Tile& tile, const Moment& moment);

}  // namespace weft::fabric
