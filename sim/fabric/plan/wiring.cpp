// Where wavelets go.
#include <algorithm>
#include <bit>

#include "fabric/plan/plan.hpp"
#include "image/route_graph.hpp"

namespace weft::fabric {
namespace {

using Kind = BufferState::Kind;

template <class Range, class Projection>
int index_of(const Range& streams, const StreamPort& port, Projection where) {
  const auto found = std::ranges::find(streams, port, where);
  return found == streams.end() ? -1 : static_cast<int>(found - streams.begin());
}

bool is_switch(const Route* route) { return route != nullptr && route->positions.size() > 1; }

/// The copy that leaves through `port` on `color`.
Branch branch_through(const Site& site, Port port, Color color) {
  Branch branch{.cost = through(port), .port = port};
  const Floorplan* taker = site.floors[number(port)];
  branch.stream = index_of(site.setup->outputs, {site.at, port, color}, std::identity{});
  if (branch.stream >= 0) {
    branch.kind = Branch::Kind::stream;
  } else if (port == Port::core) {
    branch.kind = Branch::Kind::core;
    branch.latency = site.machine->ramp.latency;
    branch.queue = taker->buffers[taker->find(Kind::input, port, color)].queue;
  } else if (taker != nullptr) {
    branch.kind = Branch::Kind::link;
    branch.latency = site.machine->fabric.hop_cycles;
    branch.cost += one_hop;
    branch.link.add(port);
    const int lane = taker->find(Kind::link, opposite(port), color);
    branch.lane = std::uint64_t{1} << lane;
    branch.queue = taker->buffers[lane].queue;
  }
  return branch;
}

/// Works out the lane's fanout for every position of the switches that bear on it.
void remember_fanouts(const Site& site, Lane& lane) {
  Switches bearing;
  for (const RuleRef& rule : rules_accepting(*site.floor().kind, lane.port, lane.color)) {
    if (is_switch(rule.route)) bearing.set(rule.route->color, max_switch_positions - 1);
  }
  lane.switch_mask = bearing.pair_position(lane.color);
  lane.fanouts = std::make_unique<KnownFanout[]>(lane.switch_mask + 1);  // NOLINT(*-c-arrays)
  for (int pair = 0; pair <= lane.switch_mask; ++pair) {
    auto& [branches, only] = lane.fanouts[pair];
    branches = find_fanout(site, lane, Switches::of_pair(lane.color, pair));
    if (lane.stream < 0 && branches.size() == 1 && branches[0].needs_room()) only = branches.data();
  }
  lane.only = lane.fanouts[0].only;
}

Lane wire_lane(const Site& site, int index) {
  const auto& [queue, buffer] = site.floor().buffers[index];
  Lane lane{.bit = std::uint64_t{1} << index,
            .cost = buffer.port == Port::core ? from_core : 0,
            .queue = queue,
            .port = buffer.port,
            .color = buffer.color};
  lane.stream = index_of(site.setup->inputs, {site.at, lane.port, lane.color}, &InputStream::at);
  const Route* own = site.floor().kind->route(lane.color);
  const Route* other = site.floor().kind->route(partner(lane.color));
  if (other != nullptr && std::ranges::any_of(other->positions, &Rule::swap)) lane.flipped = other;
  if (is_switch(own)) lane.flipped = own;
  if (site.setup->fast_paths) remember_fanouts(site, lane);
  return lane;
}

SocketQueues wire_socket(const Floorplan& floor, Color color) {
  const int input = floor.find(Kind::input, Port::core, color);
  const int output = floor.find(Kind::output, Port::core, color);
  return {.input = input < 0 ? 0 : floor.buffers[input].queue,
          .output = output < 0 ? 0 : floor.buffers[output].queue,
          .output_lane = output < 0 ? 0 : std::uint64_t{1} << output};
}

}  // namespace

Fanout find_fanout(const Site& site, const Lane& lane, Switches switches) {
  Fanout fanout;
  for (const RuleRef& accepting : rules_accepting(*site.floor().kind, lane.port, lane.color)) {
    if (accepting.position != switches.position(accepting.route->color)) continue;
    const Rule& rule = accepting.rule();
    const auto add = [&](Branch branch) {
      branch.route = accepting.route;
      branch.bit = 1U << (number(branch.port) + (rule.swap ? all_ports.size() : 0));
      fanout.push_back(branch);
    };
    if (rule.outputs.empty()) add({.kind = Branch::Kind::lost});
    for (const Port port : all_ports) {
      if (rule.outputs.has(port)) add(branch_through(site, port, accepting.route->color));
    }
  }
  return fanout;
}

Plan wire(const Site& site) {
  const Floorplan& floor = site.floor();
  Plan plan{.code = floor.code, .memory = floor.memory, .floor = &floor, .site = site};
  for (int i = 0; i < floor.lanes; ++i) plan.lanes.push_back(wire_lane(site, i));
  for (const Color color : floor.kind->socket_colors) {
    plan.sockets.push_back(wire_socket(floor, color));
  }
  plan.bandwidth = (through(Port::core) + from_core) * site.machine->ramp.width;
  for (const Port port : link_ports) plan.bandwidth += through(port) + one_hop;
  for (const Route& route : floor.kind->routes) {
    for (const Rule& rule : route.positions) plan.merges |= std::popcount(rule.inputs.bits) > 1;
  }
  plan.general = plan.merges || !site.setup->observers.empty() || !site.setup->fast_paths;
  return plan;
}

}  // namespace weft::fabric
