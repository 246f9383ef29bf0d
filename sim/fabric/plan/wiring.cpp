#include "fabric/plan/wiring.hpp"

#include <algorithm>
#include <bit>

namespace weft::fabric {
namespace {

using Kind = BufferState::Kind;

template <class Range, class Projection>
int index_of(const Range& streams, const StreamPort& port, Projection where) {
  const auto found = std::ranges::find(streams, port, where);
  return found == streams.end() ? -1 : static_cast<int>(found - streams.begin());
}

bool is_switch(const Route* route) { return route != nullptr && route->positions.size() > 1; }

class Wiring {
 public:
  Wiring(const Site& site, const MachineSpec& machine, const Setup& setup)
      : site_(site), floor_(*site.floors[number(Port::core)]), machine_(machine), setup_(setup) {}

  Plan plan() const {
    Plan plan{.code = floor_.code, .memory = floor_.memory, .floor = &floor_};
    for (int i = 0; i < floor_.lanes; ++i) plan.lanes.push_back(lane(i));
    for (const Color color : floor_.kind->socket_colors) plan.sockets.push_back(socket(color));
    plan.bandwidth = (through(Port::core) + from_core) * machine_.ramp.width;
    for (const Port port : link_ports) plan.bandwidth += through(port) + one_hop;
    for (const Route& route : floor_.kind->routes) {
      for (const Rule& rule : route.positions) plan.merges |= std::popcount(rule.inputs.bits) > 1;
    }
    return plan;
  }

 private:
  SocketQueues socket(Color color) const {
    SocketQueues queues;
    if (const int input = floor_.find(Kind::input, Port::core, color); input >= 0) {
      queues.input = floor_.buffers[input].queue;
    }
    if (const int output = floor_.find(Kind::output, Port::core, color); output >= 0) {
      queues.output = floor_.buffers[output].queue;
      queues.output_lane = std::uint64_t{1} << output;
    }
    return queues;
  }

  Lane lane(int index) const {
    const Buffer& buffer = floor_.buffers[index];
    const Color color = buffer.empty.color;
    Lane lane{.bit = std::uint64_t{1} << index,
              .cost = buffer.empty.port == Port::core ? from_core : 0,
              .queue = buffer.queue,
              .port = buffer.empty.port,
              .color = color};
    lane.stream = index_of(setup_.inputs, {site_.at, lane.port, color}, &InputStream::at);

    const Route* own = floor_.kind->route(color);
    const Route* other = floor_.kind->route(partner(color));
    if (other != nullptr && std::ranges::none_of(other->positions, &Rule::swap)) other = nullptr;
    lane.flipped = is_switch(own) ? own : other;
    for (const Route* route : {own, other}) {
      if (is_switch(route)) lane.switch_mask |= 3U << shift_of(*route);
    }
    lane.fanouts = std::make_unique<Fanout[]>(lane.switch_mask + 1);  // NOLINT(*-avoid-c-arrays)
    for (int positions = 0; positions <= lane.switch_mask; ++positions) {
      Fanout& fanout = lane.fanouts[positions];
      for (const Route* route : {own, other}) {
        if (route != nullptr)
          add_branches(fanout, lane, *route,
                       (positions & lane.switch_mask) >> shift_of(*route) & 3);
      }
      fanout.simple =
          lane.stream < 0 && fanout.branches.size() == 1 && fanout.branches[0].queue != 0;
    }
    lane.only = lane.fanouts[0].only();
    return lane;
  }

  /// Where a route's position lies in Switches::pair_position.
  static int shift_of(const Route& route) { return 2 * (number(route.color) & 1); }

  void add_branches(Fanout& fanout, const Lane& lane, const Route& route, int position) const {
    if (position >= std::ssize(route.positions)) return;
    const Rule& rule = route.positions[position];
    if (!rule.inputs.has(lane.port) || rule.swap != (route.color != lane.color)) return;
    const auto add = [&](Branch branch) {
      branch.route = &route;
      branch.bit = 1U << (number(branch.port) + (rule.swap ? all_ports.size() : 0));
      fanout.branches.push_back(branch);
    };
    if (rule.outputs.empty()) add({.kind = Branch::Kind::lost});
    for (const Port port : all_ports) {
      if (rule.outputs.has(port)) add(branch(port, route.color));
    }
  }

  Branch branch(Port port, Color color) const {
    Branch branch{.cost = through(port), .port = port};
    const Floorplan* taker = site_.floors[number(port)];
    branch.stream = index_of(setup_.outputs, {site_.at, port, color}, std::identity{});
    if (branch.stream >= 0) {
      branch.kind = Branch::Kind::stream;
    } else if (port == Port::core) {
      branch.kind = Branch::Kind::core;
      branch.latency = machine_.ramp.latency;
      branch.queue = taker->buffers[taker->find(Kind::input, port, color)].queue;
    } else if (taker != nullptr) {
      branch.kind = Branch::Kind::link;
      branch.latency = machine_.fabric.hop_cycles;
      branch.cost += one_hop;
      branch.link.add(port);
      const int lane = taker->find(Kind::link, opposite(port), color);
      branch.lane = std::uint64_t{1} << lane;
      branch.queue = taker->buffers[lane].queue;
    }
    return branch;
  }

  const Site& site_;
  const Floorplan& floor_;
  const MachineSpec& machine_;
  const Setup& setup_;
};

}  // namespace

Plan wire(const Site& site, const MachineSpec& machine, const Setup& setup) {
  return Wiring(site, machine, setup).plan();
}

}  // namespace weft::fabric
