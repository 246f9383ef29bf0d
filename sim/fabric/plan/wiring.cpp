// Joins a tile's exits to its neighbors' lanes, and its sockets to their queues.
#include <algorithm>
#include <bit>

#include "fabric/host_streams.hpp"
#include "fabric/plan/plan.hpp"
#include "fabric/tile.hpp"
#include "image/route_graph.hpp"

namespace weft::fabric {
namespace {

using Kind = BufferState::Kind;

template <class Range, class Value, class Projection>
int index_of(const Range& range, const Value& value, Projection where) {
  const auto found = std::ranges::find(range, value, where);
  return found == range.end() ? -1 : static_cast<int>(found - range.begin());
}

bool has_own_stream(const Site& site, ColorSet HostPort::*way, Color color) {
  const DecodedKernel* code = site.floor().code;
  return code != nullptr && has_color(code->kernel->host.*way, color);
}

Branch branch_to_core(const Site& site, Color color) {
  const Floorplan& floor = site.floor();
  Branch branch{.cost = through(Port::core), .latency = site.machine->ramp.latency, .color = color};
  branch.filter = index_of(floor.kind->filters, color, &ColorFilter::color);
  const bool recolors = floor.kind->rewrites.recolors_inputs();
  branch.kind = recolors || branch.filter >= 0 ? Branch::Kind::screened : Branch::Kind::core;
  if (!recolors) branch.queue = floor.buffers[floor.find(Kind::input, Port::core, color)].queue;
  return branch;
}

Branch branch_through(const Site& site, Port link, Color color) {
  Branch branch{.cost = through(link), .port = link, .color = color};
  const StreamPort edge{site.at, link, color};
  if (branch.index = index_of(site.setup->outputs, edge, std::identity{}); branch.index >= 0) {
    branch.kind = Branch::Kind::stream;
  } else if (branch.index = index_of(site.setup->cables, edge, &Cable::from); branch.index >= 0) {
    branch.kind = Branch::Kind::cable;
  } else if (link == HostStreams::out_port && has_own_stream(site, &HostPort::streams_out, color)) {
    branch.kind = Branch::Kind::stream;
    branch.index = own_stream;
  } else if (const Floorplan* taker = site.floors[number(link)]) {
    branch.kind = Branch::Kind::link;
    branch.latency = site.machine->fabric.hop_cycles;
    branch.hop_count = number(color);
    branch.link.add(link);
    const int lane = taker->find(Kind::link, opposite(link), color);
    branch.lane = lane_bit(lane);
    branch.queue = taker->buffers[lane].queue;
  }
  return branch;
}

void wire_exits(const Site& site, Color color, Plan& plan) {
  const Floorplan& floor = site.floor();
  if (floor.kind->route(color) == nullptr && !has_color(floor.kind->free_colors(), color)) return;
  const auto add = [&](Exit exit, const Branch& branch) {
    plan.branch_index[number(color)][static_cast<int>(exit)] = plan.branches.size();
    plan.branches.push_back(branch);
  };
  for (const Port port : all_ports) {
    if (!emits(*floor.kind, port, color)) continue;
    add(exit_through(port),
        port == Port::core ? branch_to_core(site, color) : branch_through(site, port, color));
  }
  add(Exit::drop, {.kind = Branch::Kind::lost, .color = color});
  if (floor.notices == 0) return;
  add(Exit::notice, {.queue = floor.notices,
                     .latency = site.machine->ramp.latency,
                     .kind = Branch::Kind::core,
                     .color = color});
}

PlainFanout keep_if_plain(const Plan& plan, const Lane& lane, Fanout fanout) {
  PlainFanout plain{.copies = fanout, .refused = fanout == 0};
  for (const int bit : SetBits{fanout}) {
    const Branch& branch = plan.branch(lane, bit);
    if (!branch.needs_room()) return {};
    plain.cost += branch.cost;
    if (std::has_single_bit(fanout)) plain.only = &branch;
  }
  return plain;
}

/// Works out the lane's fanout for every position of the switches that bear on it.
void remember_branches(const Plan& plan, Lane& lane) {
  const TileKind& kind = *plan.floor->kind;
  const ColorSet pair = color_bit(lane.color) | color_bit(partner(lane.color));
  if (lane.is_fed() || (kind.free_colors() & pair) != 0) return;

  Switches bearing;
  for (const RuleRef& rule : rules_accepting(kind, lane.port, lane.color)) {
    if (rule.route->positions.size() > 1) bearing.set(rule.route->color, max_switch_positions - 1);
  }
  lane.switch_mask = bearing.pair_position(lane.color);
  for (int position = 0; position <= lane.switch_mask; ++position) {
    const Fanout fanout = find_fanout(
        plan.floor->painted, {Switches::of_pair(lane.color, position)}, lane.port, lane.color);
    lane.by_position.push_back(keep_if_plain(plan, lane, fanout));
  }
  lane.only = lane.by_position.front().only;
}

Lane wire_lane(const Site& site, const Plan& plan, int index) {
  const auto& [queue, buffer] = site.floor().buffers[index];
  Lane lane{.bit = lane_bit(index),
            .cost = buffer.port == Port::core ? from_core : 0,
            .queue = queue,
            .port = buffer.port,
            .color = buffer.color};
  if (buffer.kind == Kind::output)
    lane.lag = static_cast<std::int16_t>(site.machine->output_lag(buffer.depth));
  const StreamPort edge{site.at, lane.port, lane.color};
  lane.stream = index_of(site.setup->inputs, edge, &InputStream::at);
  lane.cable = index_of(site.setup->cables, edge, &Cable::to);
  if (!lane.is_fed() && lane.port == HostStreams::in_port &&
      has_own_stream(site, &HostPort::streams_in, lane.color))
    lane.stream = own_stream;
  if (site.setup->fast_paths) remember_branches(plan, lane);
  return lane;
}

}  // namespace

Plan wire(const Site& site) {
  const Floorplan& floor = site.floor();
  Plan plan{.code = floor.code, .memory = floor.memory, .latches = floor.latches, .floor = &floor};
  for (int color = 0; color < max_colors; ++color) wire_exits(site, Color(color), plan);
  for (int i = 0; i < floor.lanes; ++i) plan.lanes.push_back(wire_lane(site, plan, i));
  for (const int color : SetBits{floor.kind->packet_colors}) {
    auto& queues = plan.packet_lanes.emplace_back();
    for (const Lane& lane : plan.lanes) {
      if (number(lane.color) == color) queues[number(lane.port)] = lane.queue;
    }
  }
  for (int socket = 0; const Color color : floor.kind->socket_colors) {
    plan.sockets.push_back(floor.queues_of(socket++, {color, color}));
  }
  if (floor.kind->rewrites.recolors())
    plan.own_sockets = floor.configuration + sizeof(Configuration);
  plan.bandwidth = (through(Port::core) + from_core) * site.machine->ramp.width;
  for (const Port port : link_ports)
    plan.bandwidth += through(port) * site.machine->fabric.link_width;
  for (const Route& route : floor.kind->routes) {
    for (const Rule& rule : route.positions)
      (route.combine ? plan.combines : plan.merges) |= std::popcount(rule.inputs.bits) > 1;
  }
  plan.general = plan.merges || plan.combines || site.machine->fabric.link_width > 1 ||
                 plan.is_crowded() || !site.setup->observers.empty() || !site.setup->fast_paths;
  return plan;
}

}  // namespace weft::fabric
