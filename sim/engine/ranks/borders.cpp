// The wedges between ranks, filled a cycle at a time with an exchange after each.
#include <algorithm>

#include "engine/scheduler.hpp"
#include "fabric/router/border.hpp"

namespace weft::engine {
namespace {

using fabric::Crossing;

/// In the order of Ranks::swap.
constexpr std::array sides{Port::down, Port::up};

std::string to_bytes(const std::vector<Crossing>& crossings) {
  return {reinterpret_cast<const char*>(crossings.data()), crossings.size() * sizeof(Crossing)};
}

std::vector<Crossing> from_bytes(const std::string& bytes) {
  std::vector<Crossing> crossings(bytes.size() / sizeof(Crossing));
  std::ranges::copy(bytes, reinterpret_cast<char*>(crossings.data()));
  return crossings;
}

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
  std::array<std::string, 2> mine;
  for (const int side : {0, 1}) {
    if (stepped[side].empty()) continue;
    const fabric::Border border{sides[side], tick, hop_cycles};
    std::vector<Crossing> crossings;
    for (const int x : stepped[side]) border.collect(*fabric_.tile({x, rows[side]}), x, crossings);
    mine[side] = to_bytes(crossings);
    // The other rank wakes its own tiles.
    Agenda& copy = agenda(neighbor({0, rows[side]}, sides[side]).y);
    std::fill_n(copy.take(tick + 1), copy.words(), 0);
  }

  const std::array<std::string, 2> theirs = part_.ranks.swap(mine);
  for (const int side : {0, 1}) {
    const fabric::Border border{sides[side], tick, hop_cycles};
    for (const Crossing& crossing : from_bytes(theirs[side])) {
      border.apply(*fabric_.tile({crossing.x, rows[side]}), crossing);
      agenda(rows[side]).book(tick + 1, crossing.x);
    }
  }
}

}  // namespace weft::engine
