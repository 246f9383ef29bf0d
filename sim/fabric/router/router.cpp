#include "fabric/router/router.hpp"

#include <utility>

#include "fabric/observe/probe.hpp"

namespace weft::fabric {
namespace {

/// With the fast paths off, it is worked out afresh into `scratch`.
const Fanout& fanout_of(const Tile& tile, const Lane& lane, Switches switches, Fanout& scratch) {
  if (lane.fanouts) return lane.known_fanout(switches).branches;
  return scratch = find_fanout(tile.plan->site, lane, switches);
}

/// Whether a branch has yet to take the head wavelet of a queue.
bool is_owed(const Branch& branch, const Queue& queue) {
  const Wavelet wavelet = queue.head().wavelet();
  if (wavelet.kind == Wavelet::Kind::flip || (queue.branches_done & branch.bit) != 0) return false;
  const bool for_routers_only =
      wavelet.kind == Wavelet::Kind::control && CommandList(wavelet.payload).kept_from_core();
  return !for_routers_only || branch.kind == Branch::Kind::link;
}

/// The router in full: contention, multicast, switches, streams and collisions.
class Router {
 public:
  Router(const RouterCycle& cycle, const Moment& moment)
      : cycle_(cycle), tile_(cycle.tile), moment_(moment), switches_(tile_.switches) {}

  RouterCycle serve(LaneSet lanes) {
    if (tile_.plan->merges) check_collisions();
    tile_.general = tile_.plan->general;
    LaneSet losers = std::exchange(tile_.losers, 0);
    while (lanes != 0) {
      const Lane& lane = losers != 0 ? longest_waiting(losers) : first_of(lanes);
      Queue& queue = tile_.queue(lane.queue);
      const int lost_before = losers != 0 ? queue.cycles_lost : 0;
      losers &= ~lane.bit;
      lanes &= ~lane.bit;
      if (serve(lane, queue) != Progress::port_taken) continue;
      queue.cycles_lost = lost_before + 1;
      tile_.losers |= lane.bit;
      tile_.general = true;
      cycle_.wake_at(cycle_.now + 1);
    }
    return cycle_;
  }

 private:
  Probe* probe() const { return moment_.world->probe; }
  const Lane& first_of(LaneSet lanes) const { return tile_.plan->lanes[std::countr_zero(lanes)]; }

  const Lane& longest_waiting(LaneSet lanes) const {
    const Lane* best = &first_of(lanes);
    for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) {
      const Lane& lane = first_of(lanes);
      if (tile_.queue(lane.queue).cycles_lost > tile_.queue(best->queue).cycles_lost) best = &lane;
    }
    return *best;
  }

  /// A wavelet has moved once every branch has taken it.
  Progress serve(const Lane& lane, Queue& queue) {
    if (!queue.head().has_arrived_by(cycle_.now)) {
      cycle_.wake_at(queue.head().arrival());
      return Progress::waits;
    }
    const Wavelet wavelet = queue.head().wavelet();
    const Fanout& fanout = fanout_of(tile_, lane, switches_, scratch_);
    if (fanout.empty() && wavelet.kind != Wavelet::Kind::flip) return Progress::waits;

    Bandwidth ramp = lane.cost;
    Progress progress = Progress::moved;
    for (const Branch& branch : fanout) {
      if (!is_owed(branch, queue)) continue;
      const Progress outcome = copy(wavelet, branch, branch.cost + ramp);
      if (outcome == Progress::moved) {
        queue.branches_done |= branch.bit;
        ramp = 0;
        if (probe() != nullptr) probe()->copied(moment_, lane, branch);
      }
      progress = std::max(progress, outcome);
    }
    if (progress != Progress::moved) return progress;

    queue.branches_done = 0;
    const Switches before = tile_.switches;
    if (wavelet.kind != Wavelet::Kind::data) turn_switches(lane, fanout, wavelet);
    if (probe() != nullptr) probe()->releasing(moment_, lane, tile_.switches != before);
    cycle_.release(lane, queue);
    if (lane.stream >= 0) {
      feed(tile_, lane, *moment_.world, cycle_.now + 1 + moment_.world->machine->fabric.hop_cycles);
      cycle_.wake_at(cycle_.now + 1);
    }
    moment_.journal->note_move(moment_.cycle);
    return progress;
  }

  Progress copy(Wavelet wavelet, const Branch& branch, Bandwidth cost) {
    if (wavelet.kind == Wavelet::Kind::control) {
      const Route& route = *branch.route;
      wavelet.payload =
          CommandList(wavelet.payload).passed_on(route.pop, tile_.switches.can_advance(route));
    }
    if (branch.needs_room()) return cycle_.deliver(branch, wavelet, cost);
    if (overdrawn(cycle_.bandwidth - cost)) return Progress::port_taken;
    cycle_.bandwidth -= cost;
    if (branch.kind == Branch::Kind::stream) {
      moment_.world->words_received[branch.stream].push_back(wavelet.payload);
    } else {
      ++moment_.journal->losses[{moment_.pe, branch.route->color, branch.port}];
    }
    return Progress::moved;
  }

  /// The new positions hold from the next cycle.
  void turn_switches(const Lane& lane, const Fanout& fanout, Wavelet wavelet) {
    cycle_.wake_at(cycle_.now + 1);
    if (wavelet.kind == Wavelet::Kind::flip) {
      if (lane.flipped != nullptr) tile_.switches.obey(*lane.flipped, Command::advance);
      return;
    }
    const Route* done = nullptr;
    for (const Branch& branch : fanout) {
      if (std::exchange(done, branch.route) == branch.route) continue;
      tile_.switches.obey(*branch.route, CommandList(wavelet.payload).first());
    }
  }

  /// Whether a wavelet lands in the lane in this cycle. Books a visit for those still to land.
  bool lands_now(const Lane& lane) {
    const Queue& queue = tile_.queue(lane.queue);
    bool lands = false;
    for (int i = 0, size = queue.size(); i < size; ++i) {
      const Slot& slot = queue.behind_head(i);
      lands |= slot.arrival() == cycle_.now && slot.wavelet().kind != Wavelet::Kind::flip;
      if (slot.arrival() > cycle_.now) cycle_.wake_at(slot.arrival());
    }
    return lands;
  }

  void check_collisions() {
    std::array<PortSet, max_colors> landed{};
    for (const int pending : SetBits{tile_.pending}) {
      const Lane& lane = tile_.plan->lanes[pending];
      if (!lands_now(lane)) continue;
      for (const Branch& branch : fanout_of(tile_, lane, switches_, scratch_)) {
        landed[number(branch.route->color)].add(lane.port);
      }
    }
    for (int color = 0; color < max_colors; ++color) {
      if (landed[color].empty() || std::has_single_bit(landed[color].bits)) continue;
      Fault fault{.kind = Fault::Kind::collision,
                  .cycle = moment_.cycle,
                  .pe = moment_.pe,
                  .color = static_cast<Color>(color)};
      for (const Port port : all_ports) {
        if (landed[color].has(port)) fault.text += letter(port);
      }
      moment_.journal->record(std::move(fault));
    }
  }

  RouterCycle cycle_;
  Tile& tile_;
  const Moment& moment_;
  Switches switches_;  ///< As the cycle began.
  Fanout scratch_;
};

}  // namespace

RouterCycle serve_any_lanes(RouterCycle cycle, LaneSet lanes, const Moment& moment) {
  return Router(cycle, moment).serve(lanes);
}

void feed(Tile& tile, const Lane& lane, Surroundings& world, Tick arrival) {
  const std::vector<std::uint32_t>& words = world.setup->inputs[lane.stream].words;
  std::size_t& sent = world.words_sent[lane.stream];
  if (sent == words.size()) return;
  tile.queue(lane.queue).push({words[sent++]}, arrival);
  tile.pending |= lane.bit;
  if (world.probe != nullptr) world.probe->fed(lane, arrival);
}

bool router_can_move(Tile& tile) {
  Fanout scratch;
  for (const int pending : SetBits{tile.pending}) {
    const Lane& lane = tile.plan->lanes[pending];
    const Queue& queue = tile.queue(lane.queue);
    if (queue.head().wavelet().kind == Wavelet::Kind::flip) return true;
    const Fanout& fanout = fanout_of(tile, lane, tile.switches, scratch);
    bool any_owed = false;
    for (const Branch& branch : fanout) {
      if (!is_owed(branch, queue)) continue;
      any_owed = true;
      if (!branch.needs_room()) return true;
      if (!tile.neighbor(branch.port).queue(branch.queue).tail().full()) return true;
    }
    if (!fanout.empty() && !any_owed) return true;
  }
  return false;
}

}  // namespace weft::fabric
