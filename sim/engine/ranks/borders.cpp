// The wedges between ranks, filled a cycle at a time with an exchange after each.
//
// A router pushes straight into its neighbor's buffer, which across a border lies in another
// process. So each rank keeps a copy of the other's nearest row, which it never steps, and routers
// push into the copy as into any tile. After each cycle a rank reads from the stamps what its edge
// row has just pushed and popped, and the other rank does the same to its own copy of those queues:
//
//     cycle 7   rank 0 pushes into its copy of row 5, stamped 8, and tells rank 1
//     cycle 8   rank 1, having pushed the same into the real row 5, pops it, and tells rank 0
//     cycle 9   rank 0, having popped its copy, has room there again
//
// Nothing shows in the cycle that did it, so news that comes after the cycle is still in time.
#include <algorithm>
#include <cstring>

#include "engine/scheduler.hpp"

namespace weft::engine {
namespace {

struct Crossing {
  std::int32_t x = 0;
  std::uint8_t lane = 0;
  bool is_room = false;  ///< The sender popped its own lane, rather than pushed the receiver's.
  fabric::Wavelet wavelet;
};

/// One side of a border, just after the cycle `now`. Crossings travel as they lie in memory.
struct Border {
  fabric::Tile* const* row;
  Port port;  ///< Towards the other side.
  Tick now;
  int hop_cycles;

  void collect(int x, std::string& bytes) const {
    const auto add = [&](const Crossing& crossing) {
      bytes.append(reinterpret_cast<const char*>(&crossing), sizeof crossing);
    };
    fabric::Tile& tile = *row[x];
    fabric::Tile& other = tile.neighbor(port);
    if (&other == &tile) return;
    for (std::uint8_t index = 0; const fabric::Lane& lane : tile.plan->lanes) {
      const fabric::Queue& queue = tile.queue(lane.queue);
      const bool popped = queue.behind_head(queue.capacity() - 1).room() == now + 1;
      if (lane.port == port && !lane.is_fed() && popped) add({x, index, true});
      ++index;
    }
    for (std::uint8_t index = 0; const fabric::Lane& lane : other.plan->lanes) {
      const fabric::Queue& queue = other.queue(lane.queue);
      const fabric::Slot& latest = queue.behind_tail(queue.capacity() - 1);
      if (lane.port == opposite(port) && !lane.is_fed() && latest.arrival() == now + hop_cycles) {
        add({x, index, false, latest.wavelet()});
      }
      ++index;
    }
  }

  void apply(const std::string& bytes, Agenda& agenda) const {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Crossing)) {
      Crossing crossing;
      std::memcpy(&crossing, &bytes[at], sizeof crossing);
      fabric::Tile& tile = crossing.is_room ? row[crossing.x]->neighbor(port) : *row[crossing.x];
      const fabric::Lane& lane = tile.plan->lanes[crossing.lane];
      if (crossing.is_room) {
        tile.queue(lane.queue).pop(now);
      } else {
        tile.queue(lane.queue).push(crossing.wavelet, now + hop_cycles);
        tile.pending |= lane.bit;
      }
      agenda.book(now + 1, crossing.x);
    }
  }
};

/// In the order of Ranks::swap.
constexpr std::array sides{Port::down, Port::up};

}  // namespace

void Scheduler::run_borders(const Window& window) {
  const Rows own = part_.own;
  Task& task = tasks_.front();
  task.active = fabric_.rows();
  for (int cycle = 0; cycle < window.length; ++cycle) {
    const Tick tick = window.start + cycle;
    std::array<std::vector<int>, 2> stepped;
    if (part_.borders_below()) stepped[0] = agenda(own.begin).tiles_at(tick);
    if (part_.borders_above()) stepped[1] = agenda(own.end - 1).tiles_at(tick);
    for (int y = own.begin; y < own.end; ++y) {
      if (interior_.contains(y, cycle)) {
        y = interior_.first.end + interior_.end_slope * cycle - 1;
      } else if (agenda(y).has(tick)) {
        run_row(window, y, tick, task);
      }
    }
    swap_crossings(tick, stepped);
  }
}

void Scheduler::swap_crossings(Tick tick, const std::array<std::vector<int>, 2>& stepped) {
  const std::array rows{part_.own.begin, part_.own.end - 1};
  const int hop_cycles = fabric_.image().machine.fabric.hop_cycles;
  const auto border = [&](int side) {
    return Border{fabric_.row(rows[side]), sides[side], tick, hop_cycles};
  };
  std::array<std::string, 2> mine;
  for (const int side : {0, 1}) {
    if (stepped[side].empty()) continue;
    for (const int x : stepped[side]) border(side).collect(x, mine[side]);
    // The other rank wakes its own tiles.
    Agenda& copy = agenda(neighbor({0, rows[side]}, sides[side]).y);
    for (const int later : {1, hop_}) std::fill_n(copy.take(tick + later), copy.words(), 0);
  }

  const std::array<std::string, 2> theirs = part_.ranks.swap(mine);
  for (const int side : {0, 1}) {
    if (!theirs[side].empty()) border(side).apply(theirs[side], agenda(rows[side]));
  }
}

}  // namespace weft::engine
