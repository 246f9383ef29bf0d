// The wedges between ranks, filled a cycle at a time with an exchange after each. Each rank keeps a
// copy of the other's nearest row, and crossing.hpp says how the two are kept alike. The wedge
// across a joined top and bottom edge is filled in the same way, and needs no exchange.
#include <algorithm>
#include <cstring>

#include "engine/crossing.hpp"
#include "engine/scheduler.hpp"

namespace weft::engine {
namespace {

/// It travels as it lies in memory.
struct Letter {
  std::int32_t x = 0;
  Crossing crossing;
};

/// One side of a border, just after the cycle `now`.
struct Border {
  fabric::Tile* const* row;
  Port port;  ///< Towards the other side.
  Tick now;
  int hop_cycles;

  Joint joint(int x) const { return {*row[x], port, now, hop_cycles}; }

  void collect(int x, std::string& bytes) const {
    joint(x).for_each_crossing([&](const Crossing& crossing) {
      const Letter letter{x, crossing};
      bytes.append(reinterpret_cast<const char*>(&letter), sizeof letter);
    });
  }

  void apply(const std::string& bytes, Agenda& agenda) const {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Letter)) {
      Letter letter;
      std::memcpy(&letter, &bytes[at], sizeof letter);
      joint(letter.x).apply(letter.crossing);
      agenda.book(now + 1, letter.x);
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
    const bool is_split = part_.ranks.count() > 1;
    if (is_split && part_.borders_below()) stepped[0] = agenda(own.begin).tiles_at(tick);
    if (is_split && part_.borders_above()) stepped[1] = agenda(own.end - 1).tiles_at(tick);
    for (int y = own.begin; y < own.end; ++y) {
      if (interior_.contains(y, cycle)) {
        y = interior_.first.end + interior_.end_slope * cycle - 1;
      } else if (agenda(y).has(tick)) {
        run_row(window, y, tick, task);
      }
    }
    if (is_split) swap_crossings(tick, stepped);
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
