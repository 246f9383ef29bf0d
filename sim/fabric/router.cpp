// The router. In each cycle every lane may send its head wavelet down the branches of its route.
// Lanes that want one port take turns: the one that has waited longest goes first.
#include <algorithm>
#include <bit>
#include <utility>

#include "fabric/step.hpp"

namespace weft::fabric {
namespace {

using LaneSet = std::uint64_t;
constexpr LaneSet bit(int lane) { return LaneSet{1} << lane; }

const Fanout& fanout_of(const Lane& lane, Switches switches) {
  return lane.fanouts[switches.pair_position(lane.color) & lane.switch_mask];
}

bool needs_room(const Branch& branch) {
  return branch.kind == Branch::Kind::link || branch.kind == Branch::Kind::core;
}

/// Whether a branch has yet to take the head wavelet of a queue.
bool is_owed(const Branch& branch, const Queue& queue) {
  const Wavelet wavelet = queue.head().wavelet();
  if (wavelet.kind == Wavelet::Kind::flip || (queue.branches_done & branch.bit) != 0) return false;
  const bool for_routers_only =
      wavelet.kind == Wavelet::Kind::control && CommandList(wavelet.payload).kept_from_core();
  return !for_routers_only || branch.kind == Branch::Kind::link;
}

/// One cycle of one router.
class RouterStep {
 public:
  RouterStep(Tile& tile, const Moment& moment)
      : tile_(tile),
        moment_(moment),
        lanes_(tile.plan->lanes.data()),
        now_(moment.now),
        bandwidth_(tile.plan->bandwidth),
        switches_(tile.switches) {}

  Wakeups run() {
    if (tile_.plan->merges) [[unlikely]] {
      check_collisions();
    }
    LaneSet losers = std::exchange(tile_.losers, 0);
    for (LaneSet left = tile_.pending; left != 0;) {
      int lane = std::countr_zero(left);
      int lost_before = 0;
      if (losers != 0) [[unlikely]] {
        lane = longest_waiting(losers);
        losers &= ~bit(lane);
        lost_before = queue_of(lane).turns_lost;
      }
      left &= ~bit(lane);
      if (serve(lane) == Result::port_taken) {
        queue_of(lane).turns_lost = lost_before + 1;
        tile_.losers |= bit(lane);
        wake_at(now_ + 1);
      }
    }
    if (bandwidth_ != tile_.plan->bandwidth) note_movement();
    return wakeups_;
  }

 private:
  enum class Result : std::uint8_t { moved, waits, port_taken };

  Queue& queue_of(int lane) const { return tile_.queue(lanes_[lane].queue); }
  void wake_at(Tick tick) { wakeups_.self = std::min(wakeups_.self, tick); }
  void wake_core() const {
    // It cannot act before its pipeline is free, and by then more may have arrived.
    const Cycle earliest = std::max<Cycle>(tile_.core().free_at, now_);
    tile_.core_due = static_cast<Tick>(std::min<Cycle>(tile_.core_due, earliest));
  }
  void note_movement() const {
    Cycle& until = moment_.journal->moved_until;
    until = std::max(until, moment_.world->epoch + now_ + 1);
  }

  int longest_waiting(LaneSet lanes) const {
    int best = std::countr_zero(lanes);
    for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      if (queue_of(lane).turns_lost > queue_of(best).turns_lost) best = lane;
    }
    return best;
  }

  Result serve(int index) {
    const Lane& lane = lanes_[index];
    Queue& queue = tile_.queue(lane.queue);
    const Slot head = queue.head();
    if (head.arrival() > now_) {
      wake_at(head.arrival());
      return Result::waits;
    }
    const Fanout& fanout = fanout_of(lane, switches_);
    const Wavelet wavelet = head.wavelet();
    const bool simple = fanout.simple && wavelet.kind == Wavelet::Kind::data;
    const Result result = simple ? deliver(fanout.only, {wavelet.payload}, fanout.only.cost)
                                 : spread(lane, fanout, queue);
    if (result == Result::moved) release(index, queue);
    return result;
  }

  /// Sends a wavelet to a neighbor or the core, if there is room for it and the port is free.
  [[gnu::always_inline]] Result deliver(const Branch& branch, Wavelet wavelet, Bandwidth cost) {
    Tile& taker = tile_.neighbor(branch.port);
    Queue& target = taker.queue(branch.queue);
    if (const Tick room = target.tail().room(); room > now_) {
      target.producer_waits = room >= never;
      wake_at(room);
      return Result::waits;
    }
    if (overdrawn(bandwidth_ - cost)) return Result::port_taken;
    bandwidth_ -= cost;
    target.push(wavelet, now_ + branch.latency);
    if (branch.kind == Branch::Kind::link) {
      taker.pending |= bit(branch.lane);
      wakeups_.neighbors.add(branch.port);
      ++moment_.journal->hops;
    } else if (target.consumer_waits) {
      target.consumer_waits = false;
      wake_core();
    }
    return Result::moved;
  }

  /// Hands a wavelet to the host, or loses it.
  Result discharge(const Branch& branch, Wavelet wavelet, Bandwidth cost) {
    if (overdrawn(bandwidth_ - cost)) return Result::port_taken;
    bandwidth_ -= cost;
    if (branch.kind == Branch::Kind::stream) {
      moment_.world->words_received[branch.stream].push_back(wavelet.payload);
    } else {
      ++moment_.journal->losses[{moment_.pe, branch.route->color, branch.port}];
    }
    return Result::moved;
  }

  /// The general case: the wavelet has moved once every branch has taken it.
  [[gnu::noinline]] Result spread(const Lane& lane, const Fanout& fanout, Queue& queue) {
    const Wavelet wavelet = queue.head().wavelet();
    if (fanout.branches.empty() && wavelet.kind != Wavelet::Kind::flip) return Result::waits;
    Bandwidth ramp = lane.port == Port::core ? from_core : 0;
    Result result = Result::moved;
    for (const Branch& branch : fanout.branches) {
      if (!is_owed(branch, queue)) continue;
      Wavelet copy = wavelet;
      if (copy.kind == Wavelet::Kind::control) {
        copy.payload = CommandList(copy.payload).passed_on(branch.route->pop);
      }
      const Result outcome = needs_room(branch) ? deliver(branch, copy, branch.cost + ramp)
                                                : discharge(branch, copy, branch.cost + ramp);
      if (outcome == Result::moved) {
        queue.branches_done |= branch.bit;
        ramp = 0;
      }
      result = std::max(result, outcome);
    }
    if (result != Result::moved) return result;
    queue.branches_done = 0;
    if (wavelet.kind != Wavelet::Kind::data) turn_switches(lane, fanout, wavelet);
    if (lane.stream >= 0) refill_ = true;
    note_movement();
    return result;
  }

  /// The new positions hold from the next cycle.
  void turn_switches(const Lane& lane, const Fanout& fanout, Wavelet wavelet) {
    wake_at(now_ + 1);
    if (wavelet.kind == Wavelet::Kind::flip) {
      if (lane.flipped != nullptr) tile_.switches.obey(*lane.flipped, Command::advance);
      return;
    }
    const Route* done = nullptr;
    for (const Branch& branch : fanout.branches) {
      if (std::exchange(done, branch.route) == branch.route) continue;
      tile_.switches.obey(*branch.route, CommandList(wavelet.payload).first());
    }
  }

  void release(int index, Queue& queue) {
    queue.pop(now_);
    if (refill_) [[unlikely]] {
      refill_ = false;
      feed(tile_, index, *moment_.world, now_ + 1 + moment_.world->machine->fabric.hop_cycles);
    }
    if (queue.producer_waits) {
      queue.producer_waits = false;
      if (lanes_[index].port == Port::core) {
        wake_core();
      } else {
        wakeups_.neighbors.add(lanes_[index].port);
      }
    }
    const Tick next = queue.head().arrival();
    if (next >= never) tile_.pending &= ~bit(index);
    wake_at(std::max(next, now_ + 1));
  }

  /// Whether a wavelet lands in the lane in this cycle. Books a visit for those still to land.
  bool lands_now(int lane) {
    const Queue& queue = queue_of(lane);
    bool lands = false;
    for (int i = 0, size = queue.size(); i < size; ++i) {
      const Slot& slot = queue.behind_head(i);
      lands |= slot.arrival() == now_ && slot.wavelet().kind != Wavelet::Kind::flip;
      if (slot.arrival() > now_) wake_at(slot.arrival());
    }
    return lands;
  }

  [[gnu::noinline]] void check_collisions() {
    std::array<PortSet, max_colors> landed{};
    for (LaneSet left = tile_.pending; left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      if (!lands_now(index)) continue;
      const Lane& lane = lanes_[index];
      for (const Branch& branch : fanout_of(lane, switches_).branches) {
        landed[number(branch.route->color)].add(lane.port);
      }
    }
    for (int color = 0; color < max_colors; ++color) {
      if (std::popcount(landed[color].bits) < 2) continue;
      Fault fault{.kind = Fault::Kind::collision,
                  .cycle = moment_.world->epoch + now_,
                  .pe = moment_.pe,
                  .color = static_cast<Color>(color)};
      for (const Port port : all_ports) {
        if (landed[color].has(port)) fault.text += letter(port);
      }
      moment_.journal->record(std::move(fault));
    }
  }

  Tile& tile_;
  const Moment& moment_;
  const Lane* lanes_;
  Tick now_;
  Bandwidth bandwidth_;
  Switches switches_;  ///< As the cycle began.
  Wakeups wakeups_;
  bool refill_ = false;
};

}  // namespace

Wakeups step_router(Tile& tile, const Moment& moment) { return RouterStep(tile, moment).run(); }

void feed(Tile& tile, int lane, Surroundings& world, Tick arrival) {
  const Lane& fed = tile.plan->lanes[lane];
  const std::vector<std::uint32_t>& words = world.setup->inputs[fed.stream].words;
  std::size_t& sent = world.words_sent[fed.stream];
  if (sent == words.size()) return;
  tile.queue(fed.queue).push({words[sent++]}, arrival);
  tile.pending |= bit(lane);
}

bool router_can_move(Tile& tile) {
  return std::ranges::any_of(tile.plan->lanes, [&](const Lane& lane) {
    const Queue& queue = tile.queue(lane.queue);
    if (!queue.head().full()) return false;
    if (queue.head().wavelet().kind == Wavelet::Kind::flip) return true;
    const std::vector<Branch>& branches = fanout_of(lane, tile.switches).branches;
    bool any_owed = false;
    for (const Branch& branch : branches) {
      if (!is_owed(branch, queue)) continue;
      any_owed = true;
      if (!needs_room(branch)) return true;
      if (!tile.neighbor(branch.port).queue(branch.queue).tail().full()) return true;
    }
    return !branches.empty() && !any_owed;
  });
}

}  // namespace weft::fabric
