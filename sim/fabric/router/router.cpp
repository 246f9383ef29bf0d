#include "fabric/router/router.hpp"

#include <boost/container/static_vector.hpp>

#include "fabric/observe/probe.hpp"
#include "fabric/router/collisions.hpp"
#include "fabric/router/combining.hpp"
#include "fabric/router/departure.hpp"
#include "fabric/router/feeding.hpp"
#include "fabric/witness.hpp"

namespace weft::fabric {
namespace {

/// The router in full: contention, multicast, switches, teardown, filters, packets and edges.
class Router {
 public:
  Router(const RouterCycle& cycle, const Moment& moment)
      : cycle_(cycle), tile_(cycle.tile), moment_(moment), began_(tile_.router) {}

  RouterCycle serve(LaneSet bits) {
    if (tile_.plan->merges) check_collisions(cycle_, moment_);
    bool has_losers = false;
    const Order lanes = in_order(bits);
    Order flowing;
    for (const Lane* lane : lanes) {
      Queue& queue = tile_.queue(lane->queue);
      const bool may_flow = width_ > 1 && may_be_followed(*lane);
      const Progress progress = serve(*lane, queue);
      queue.cycles_lost = progress == Progress::port_taken ? queue.cycles_lost + width_ : 0;
      has_losers |= progress == Progress::port_taken;
      if (may_flow && progress == Progress::moved) flowing.push_back(lane);
    }
    for (int turn = 1; turn < width_; ++turn) has_losers |= serve_again(flowing, turn);
    if (has_losers) cycle_.wake_at(cycle_.now + 1);
    tile_.general = tile_.plan->general || has_losers || tile_.router.torn_down != 0;
    if (tile_.plan->is_crowded()) mend_pending(lanes);
    return cycle_;
  }

 private:
  using Order = boost::container::static_vector<const Lane*, max_lanes>;

  Probe* probe() const { return moment_.world->probe; }

  /// Anything but plain data may change the way for the wavelet behind it, from the next cycle.
  bool may_be_followed(const Lane& lane) const {
    return tile_.queue(lane.queue).head().wavelet().kind == Wavelet::Kind::data &&
           !carries_packets(tile_, lane);
  }

  /// Leaves the lanes that may go on. Returns whether one lost its port: in the next cycle it then
  /// goes before those that had more turns.
  bool serve_again(Order& lanes, int turn) {
    bool has_losers = false;
    Order flowing;
    for (const Lane* lane : lanes) {
      Queue& queue = tile_.queue(lane->queue);
      const bool may_flow = may_be_followed(*lane);
      const Progress progress = serve(*lane, queue);
      if (may_flow && progress == Progress::moved) flowing.push_back(lane);
      if (progress != Progress::port_taken) continue;
      queue.cycles_lost = width_ - turn;
      has_losers = true;
    }
    lanes = flowing;
    return has_losers;
  }

  /// Those that have lost their port for longest come first.
  Order in_order(LaneSet bits) const {
    const auto lost = [&](const Lane* lane) { return tile_.queue(lane->queue).cycles_lost; };
    Order order;
    tile_.for_each_lane(bits, [&](const Lane& lane) {
      order.push_back(&lane);
      for (auto last = order.end() - 1; last != order.begin() && lost(last[-1]) < lost(*last);
           --last)
        std::iter_swap(last - 1, last);
    });
    return order;
  }

  /// A lane that has emptied has cleared its bit, which another may share.
  void mend_pending(const Order& lanes) {
    for (const Lane* lane : lanes) {
      if (tile_.queue(lane->queue).head().full()) tile_.pending |= lane->bit;
    }
  }

  /// A wavelet has moved once every branch has taken it.
  Progress serve(const Lane& lane, Queue& queue) {
    if (!queue.head().has_arrived_by(cycle_.now)) {
      cycle_.wake_at(queue.head().arrival());
      return Progress::waits;
    }
    if (tile_.plan->combines) {
      const Combination combination(tile_, began_, lane);
      if (combination.is_needed() && !combination.is_ready(cycle_.now)) return Progress::waits;
      if (combination.is_needed()) combination.make(cycle_, moment_);
    }
    Departure departure(tile_, lane, began_, moment_.pe, cycle_.now);
    if (departure.is_refused()) return Progress::waits;

    Bandwidth ramp = lane.cost;
    while (const Fanout owed = departure.owed()) {
      Progress progress = Progress::moved;
      for (const int bit : SetBits{owed}) {
        const Branch& branch = departure.branch(bit);
        const Progress outcome =
            copy(leaving(departure.wavelet(), bit, branch.color), branch, ramp);
        progress = std::max(progress, outcome);
        if (outcome != Progress::moved) continue;
        queue.branches_done |= 1U << bit;
        ramp = 0;
        if (branch.filter >= 0) count_at_filter(tile_, branch, departure.wavelet());
        if (probe() != nullptr) probe()->copied(moment_, lane, branch);
      }
      if (progress != Progress::moved) return progress;
    }
    finish(lane, queue, departure);
    return Progress::moved;
  }

  /// The copy of a wavelet at one bit of its fanout.
  Wavelet leaving(Wavelet wavelet, int bit, Color color) const {
    if (wavelet.kind != Wavelet::Kind::control) return wavelet;
    if (exit_of(bit) == Exit::notice) return {static_cast<Bits>(number(color)), wavelet.kind};
    const RouteSetting& route = tile_.routes()[number(color)];
    const bool can_advance = tile_.router.switches.can_advance(color, route);
    return {CommandList(wavelet.payload).passed_on(route.pop, can_advance), wavelet.kind};
  }

  Progress copy(Wavelet wavelet, const Branch& branch, Bandwidth ramp) {
    const Bandwidth cost = branch.cost + ramp;
    if (branch.needs_room()) return cycle_.deliver(branch, wavelet, cost);
    if (branch.kind == Branch::Kind::closed) return Progress::waits;
    if (overdrawn(cycle_.bandwidth - cost)) return Progress::port_taken;
    cycle_.bandwidth -= cost;
    Surroundings& world = *moment_.world;
    if (branch.kind == Branch::Kind::stream) {
      const std::size_t stream = branch.index == own_stream
                                     ? world.host_outputs.number_of(moment_.pe, branch.color)
                                     : branch.index;
      if (Witness* witness = world.witness)
        wavelet.payload = witness->streamed_out(static_cast<int>(stream), wavelet);
      world.words_received[stream].push_back(wavelet.payload);
    } else if (branch.kind == Branch::Kind::cable) {
      world.cable_starts[branch.index].push_back({moment_.cycle + world.cable_cycles, wavelet});
    } else if (branch.kind == Branch::Kind::lost) {
      ++moment_.journal->losses[{moment_.pe, branch.color, branch.port}];
    }
    return Progress::moved;
  }

  void finish(const Lane& lane, Queue& queue, const Departure& departure) {
    queue.branches_done = 0;
    const RouterSetting before = tile_.router;
    const Wavelet::Kind kind = departure.wavelet().kind;
    const bool of_packet = kind != Wavelet::Kind::flip && carries_packets(tile_, lane);
    if (of_packet) {
      pass_packet(tile_, lane, moment_);
    } else if (kind == Wavelet::Kind::flip) {
      flip(lane.color);
    } else if (kind == Wavelet::Kind::control) {
      obey(CommandList(departure.wavelet().payload).first(), lane.color, departure.fanout());
    }
    release_and_feed(cycle_, lane, moment_, tile_.router != before);
    // A new setting, or an output that a packet has let go, may serve a lane in the next cycle.
    if (of_packet || kind != Wavelet::Kind::data) cycle_.wake_at(cycle_.now + 1);
  }

  /// Advances the color's own switch or, if it has none, that of a partner which swaps.
  void flip(Color sent) {
    const RouteSettings& routes = tile_.routes();
    const bool is_partners =
        !routes[number(sent)].is_switch() &&
        std::ranges::any_of(routes[number(partner(sent))].positions, &Rule::swap);
    const Color color = is_partners ? partner(sent) : sent;
    tile_.router.switches.obey(color, routes[number(color)], Command::advance);
  }

  /// Each route that accepted the wavelet obeys it.
  void obey(Command command, Color arrived, Fanout fanout) {
    for (const bool swapped : {false, true}) {
      if (!is_accepted(fanout, swapped)) continue;
      const Color color = swapped ? partner(arrived) : arrived;
      tile_.router.switches.obey(color, tile_.routes()[number(color)], command);
      if (command == Command::teardown) tile_.router.torn_down |= color_bit(color);
    }
  }

  RouterCycle cycle_;
  Tile& tile_;
  const Moment& moment_;
  int width_ = moment_.world->machine->fabric.link_width;
  RouterSetting began_;  ///< As the cycle began: a change holds from the next.
};

/// A fast path for plain data that goes any number of ways, and has no rival for any of its ports.
/// Returns false, having changed nothing, for any other wavelet.
bool serve_plain(RouterCycle& cycle, const Lane& lane) {
  Queue& queue = cycle.tile.queue(lane.queue);
  const Slot head = queue.head();
  if (!head.has_arrived_by(cycle.now)) {
    cycle.wake_at(head.arrival());
    return true;
  }
  if (lane.by_position.empty() || head.wavelet().kind != Wavelet::Kind::data) return false;
  const PlainFanout& fanout = lane.plain_fanout(cycle.tile.router.switches);
  if (fanout.refused) return true;
  const Fanout owed = fanout.copies & ~queue.branches_done;
  if (owed == 0 || overdrawn(cycle.bandwidth - fanout.cost - lane.cost)) return false;

  Bandwidth ramp = lane.cost;
  for (const int bit : SetBits{owed}) {
    const Branch& branch = cycle.tile.plan->branch(lane, bit);
    if (cycle.deliver(branch, head.wavelet(), branch.cost + ramp) != Progress::moved) continue;
    queue.branches_done |= 1U << bit;
    ramp = 0;
  }
  if ((owed & ~queue.branches_done) == 0) {
    queue.branches_done = 0;
    cycle.release(lane, queue);
  }
  return true;
}

}  // namespace

RouterCycle serve_any_lanes(RouterCycle cycle, LaneSet lanes, const Moment& moment) {
  if (!cycle.tile.general) {
    while (serve_plain(cycle, cycle.tile.plan->lanes[std::countr_zero(lanes)])) {
      lanes &= lanes - 1;
      if (lanes == 0) return cycle;
    }
  }
  return Router(cycle, moment).serve(lanes);
}

bool router_can_move(Tile& tile, Coord pe) {
  bool can_move = false;
  tile.for_each_lane(tile.pending, [&](const Lane& lane) {
    if (const Combination combination(tile, tile.router, lane); combination.is_needed()) {
      can_move |= combination.is_ready(never - 1);
      return;
    }
    Departure departure(tile, lane, tile.router, pe, never - 1);
    if (departure.is_refused()) return;
    can_move |= departure.owed() == 0;
    for (const int bit : SetBits{departure.owed()}) {
      const Branch& branch = departure.branch(bit);
      can_move |= branch.needs_room()
                      ? !tile.neighbor(branch.port).queue(branch.queue).tail().full()
                      : branch.kind != Branch::Kind::closed;
    }
  });
  return can_move;
}

}  // namespace weft::fabric
