// The router's two moves: putting a wavelet into the next buffer, and freeing the slot it left.
#pragma once

#include <algorithm>

#include "fabric/step.hpp"

namespace weft::fabric {

using LaneSet = std::uint64_t;

/// In rising order of what a multicast must report.
enum class Progress : std::uint8_t { moved, waits, port_taken };

/// One router in the middle of one cycle.
struct RouterCycle {
  Tile& tile;
  Tick now;
  Bandwidth bandwidth;  ///< What is left of it.
  Journal& journal;
  Wakeups wakeups;

  void wake_at(Tick tick) { wakeups.self = std::min(wakeups.self, tick); }

  void wake_core() const {
    // It cannot act before its pipeline is free, and by then more may have arrived.
    const Cycle earliest = std::max<Cycle>(tile.core().free_at, now);
    tile.core_due = static_cast<Tick>(std::min<Cycle>(tile.core_due, earliest));
  }

  /// Sends a wavelet to a neighbor or the core, if there is room for it and the port is free.
  [[gnu::always_inline]] Progress deliver(const Branch& branch, Wavelet wavelet, Bandwidth cost) {
    Tile& taker = tile.neighbor(branch.port);
    Queue& target = taker.queue(branch.queue);
    if (!target.tail().has_room_by(now)) [[unlikely]] {
      target.producer_waits = target.tail().full();
      wake_at(target.tail().room());
      return Progress::waits;
    }
    if (overdrawn(bandwidth - cost)) [[unlikely]] {
      return Progress::port_taken;
    }
    bandwidth -= cost;
    ++journal.hops[branch.hop_count];
    target.push(wavelet, now + branch.latency);
    taker.pending |= branch.lane;
    wakeups.takers.bits |= branch.link.bits;
    if (target.consumer_waits) {
      target.consumer_waits = false;
      wake_core();
    }
    return Progress::moved;
  }

  /// The head wavelet of a lane has gone everywhere that it should.
  [[gnu::always_inline]] void release(const Lane& lane, Queue& queue) {
    queue.pop(now + lane.lag);
    if (queue.producer_waits) [[unlikely]] {
      queue.producer_waits = false;
      if (lane.port == Port::core) {
        wake_core();
      } else {
        wakeups.senders.add(lane.port);
      }
    }
    if (queue.head().full()) {
      wake_at(std::max(queue.head().arrival(), now + 1));
    } else {
      tile.pending &= ~lane.bit;
    }
  }
};

}  // namespace weft::fabric
