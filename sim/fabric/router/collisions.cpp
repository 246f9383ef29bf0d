#include "fabric/router/collisions.hpp"

#include <bit>

namespace weft::fabric {
namespace {

bool lands_now(RouterCycle& cycle, const Queue& queue) {
  bool lands = false;
  for (int i = 0, size = queue.size(); i < size; ++i) {
    const Slot& slot = queue.behind_head(i);
    lands |= slot.arrival() == cycle.now && slot.wavelet().kind != Wavelet::Kind::flip;
    if (slot.arrival() > cycle.now) cycle.wake_at(slot.arrival());
  }
  return lands;
}

}  // namespace

void check_collisions(RouterCycle& cycle, const Moment& moment) {
  Tile& tile = cycle.tile;
  std::array<PortSet, max_colors> landed{};
  tile.for_each_lane(tile.pending, [&](const Lane& lane) {
    if (tile.routes()[number(lane.color)].combine || !lands_now(cycle, tile.queue(lane.queue)))
      return;
    for (const int bit : SetBits{find_fanout(tile.routes(), tile.router, lane.port, lane.color)}) {
      landed[number(leaving_color(lane.color, bit))].add(lane.port);
    }
  });
  for (int color = 0; color < max_colors; ++color) {
    if (landed[color].empty() || std::has_single_bit(landed[color].bits)) continue;
    Fault fault{.kind = Fault::Kind::collision,
                .cycle = moment.cycle,
                .pe = moment.pe,
                .color = static_cast<Color>(color)};
    for (const Port port : all_ports) {
      if (landed[color].has(port)) fault.text += letter(port);
    }
    moment.journal->record(std::move(fault));
  }
}

}  // namespace weft::fabric
