#include "fabric/router/border.hpp"

namespace weft::fabric {

void Border::collect(Tile& tile, int x, std::vector<Crossing>& crossings) const {
  Tile& other = tile.neighbor(port);
  if (&other == &tile) return;
  for (std::uint8_t index = 0; const Lane& lane : tile.plan->lanes) {
    const Queue& queue = tile.queue(lane.queue);
    const bool popped = queue.behind_head(queue.capacity() - 1).room() == now + 1;
    if (lane.port == port && lane.stream < 0 && popped) crossings.push_back({x, index, true});
    ++index;
  }
  for (std::uint8_t index = 0; const Lane& lane : other.plan->lanes) {
    const Queue& queue = other.queue(lane.queue);
    const Slot& latest = queue.behind_tail(queue.capacity() - 1);
    if (lane.port == opposite(port) && lane.stream < 0 && latest.arrival() == now + hop_cycles) {
      crossings.push_back({x, index, false, latest.wavelet()});
    }
    ++index;
  }
}

void Border::apply(Tile& tile, const Crossing& crossing) const {
  if (crossing.is_room) {
    Tile& other = tile.neighbor(port);
    other.queue(other.plan->lanes[crossing.lane].queue).pop(now);
  } else {
    tile.queue(tile.plan->lanes[crossing.lane].queue).push(crossing.wavelet, now + hop_cycles);
    tile.pending |= std::uint64_t{1} << crossing.lane;
  }
}

}  // namespace weft::fabric
