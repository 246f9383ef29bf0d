// Waits for packets. One that has begun to pass a router can be followed like a route. Before that
// it could come from anywhere, so a receiver is tied to whichever stuck buffer may hold its packet.
#include "analysis/hang/waits.hpp"

namespace weft::analysis {

void Waits::find_stuck_packets() {
  for_each_coord(image_.kind_of, [&](Coord pe) {
    for (const BufferState& buffer : fabric_.state_at(pe).buffers) {
      if (!is_in_router(buffer)) continue;
      const Waiter drain{Waiter::Kind::drain, pe, buffer.port, buffer.color};
      int unseen = buffer.count;  // Only the first packet of a buffer shows its header.
      if (fabric_.forwards_packets(pe, buffer.color)) {
        const auto* passing = fabric_.packet(pe, buffer.color, &PacketState::from, buffer.port);
        const PacketHeader header{passing != nullptr ? passing->header : buffer.head};
        stuck_packets_.try_emplace({buffer.color, header.destination()}, drain);
        unseen -= passing != nullptr ? passing->left : 1 + header.length();
      }
      if (unseen > 0) stuck_packets_.try_emplace({buffer.color, std::nullopt}, drain);
    }
  });
}

Waits::Next Waits::after_packet_supply(const Waiter& waiter) {
  const auto& [kind, pe, port, color, thread] = waiter;
  if (const PacketState* passing = fabric_.packet(pe, color, &PacketState::to, port)) {
    const Port from = passing->from;
    if (fabric_.waiting(pe, from, color) != nullptr)
      return Waiter{Waiter::Kind::drain, pe, from, color};
    if (from != Port::core) return source_of(pe, from, color);
    return DeadEnd{DeadEnd::Kind::half_packet, pe, from, color, true};
  }
  for (const std::optional<Coord> destination : {std::optional(pe), std::optional<Coord>()}) {
    const auto stuck = stuck_packets_.find({color, destination});
    if (stuck != stuck_packets_.end()) return stuck->second;
  }
  return DeadEnd{DeadEnd::Kind::no_packet, pe, port, color, true};
}

Waits::Next Waits::after_packet_drain(const Waiter& waiter) {
  const auto& [kind, pe, port, color, thread] = waiter;
  const PacketState* own = fabric_.packet(pe, color, &PacketState::from, port);
  const Port output =
      own != nullptr ? own->to : PacketHeader{fabric_.waiting(pe, port, color)->head}.port_at(pe);
  if (fabric_.packet(pe, color, &PacketState::to, output) != own)
    return Waiter{Waiter::Kind::supply, pe, output, color};
  return blocker_of(pe, output, color).value_or(DeadEnd{DeadEnd::Kind::no_route, pe, port, color});
}

}  // namespace weft::analysis
