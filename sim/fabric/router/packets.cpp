#include "fabric/router/packets.hpp"

#include <bit>

namespace weft::fabric {
namespace {

/// Among the tile's colors of packets.
int rank_of(const Tile& tile, Color color) {
  return std::popcount(tile.plan->floor->kind->packet_colors & (color_bit(color) - 1));
}

Junction& junction_of(Tile& tile, Color color) { return tile.junctions()[rank_of(tile, color)]; }

/// Inputs take turns at an output, in a circle from the one that had it last.
int place_in_line(const Junction& junction, Port input, Port output) {
  constexpr int ports = all_ports.size();
  return (number(input) - number(junction.last_served[number(output)]) - 1 + ports) % ports;
}

/// A header is checked once, as it leaves the router of its sender.
void check_header(const Tile& tile, const Lane& lane, PacketHeader header, const Moment& moment) {
  Fault fault{.cycle = moment.cycle, .pe = moment.pe, .value = header.bits, .color = lane.color};
  if (!moment.world->image->kind_of.contains(header.destination())) {
    fault.kind = Fault::Kind::packet_address;
    moment.journal->record(std::move(fault));
  } else if (!header.has_right_direction(moment.pe)) {
    fault.kind = Fault::Kind::packet_direction;
    moment.journal->excuse(tile.plan->floor->kind->kernel, std::move(fault));
  }
}

}  // namespace

Fanout packet_fanout(Tile& tile, const Lane& lane, Coord pe, Tick now) {
  const Junction& junction = junction_of(tile, lane.color);
  const PacketState& passing = junction.from[number(lane.port)];
  if (passing.left > 0) return copy_through(exit_through(passing.to));

  const auto wanted_by = [&](const Slot& head) {
    return PacketHeader{head.wavelet().payload}.port_at(pe);
  };
  const Port output = wanted_by(tile.queue(lane.queue).head());
  for (const PacketState& other : junction.from) {
    if (other.left > 0 && other.to == output) return 0;
  }
  const auto& queues = tile.plan->packet_lanes[rank_of(tile, lane.color)];
  for (const Port rival : all_ports) {
    if (queues[number(rival)] == 0 || junction.from[number(rival)].left > 0) continue;
    const Slot& head = tile.queue(queues[number(rival)]).head();
    if (!head.has_arrived_by(now) || head.wavelet().kind == Wavelet::Kind::flip) continue;
    if (wanted_by(head) == output &&
        place_in_line(junction, rival, output) < place_in_line(junction, lane.port, output))
      return 0;
  }
  return copy_through(exit_through(output));
}

void pass_packet(Tile& tile, const Lane& lane, const Moment& moment) {
  const Wavelet wavelet = tile.queue(lane.queue).head().wavelet();
  if (wavelet.kind == Wavelet::Kind::control) {
    return moment.journal->record(Fault{.kind = Fault::Kind::packet_control,
                                        .cycle = moment.cycle,
                                        .pe = moment.pe,
                                        .color = lane.color});
  }
  Junction& junction = junction_of(tile, lane.color);
  PacketState& passing = junction.from[number(lane.port)];
  if (passing.left > 0) {
    --passing.left;
    return;
  }
  const PacketHeader header{wavelet.payload};
  passing = {header.bits, lane.color, lane.port, header.port_at(moment.pe),
             static_cast<std::uint8_t>(header.length())};
  junction.last_served[number(passing.to)] = lane.port;
  if (lane.port == Port::core) check_header(tile, lane, header, moment);
}

}  // namespace weft::fabric
