// What happens in a run beside the changes to the tiles. Each host thread keeps its own journal.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "fabric/observe/snapshot.hpp"

namespace weft::fabric {

/// A run keeps its earliest prints, up to this many.
inline constexpr std::size_t max_prints = 100'000;

struct Journal {
  /// Over links, for each color. The last counts the other moves, which saves the router a test.
  std::array<std::int64_t, max_colors + 1> hops{};
  std::array<std::int64_t, max_colors> combinations{};  ///< Of two values in a router, by color.
  /// For each instruction, as plan/tallies.hpp lays out: how often it ran, or how many elements it
  /// did.
  std::vector<std::int64_t> runs;
  Cycle moved_until = 0;       ///< The cycle after the last in which a router moved a wavelet.
  std::optional<Fault> fault;  ///< The earliest.
  /// Faults that did not stop the run: the earliest of each kind at each instruction of a kernel.
  std::map<std::tuple<int, std::int32_t, Fault::Kind>, Fault> excused;
  std::map<std::tuple<Coord, Color, Port>, std::int64_t> losses;
  std::vector<Print> prints;
  std::int64_t prints_left_out = 0;

  void note_move(Cycle cycle) { moved_until = std::max(moved_until, cycle + 1); }
  void record(Fault found);
  void record(Print print);
  /// `kernel` indexes Image::kernels.
  void excuse(int kernel, Fault found);
  /// The result does not depend on which journal saw what.
  void merge(const Journal& other);
  /// Adds the other's counts of hops, combinations, runs and losses, so many times.
  void add_counts(const Journal& other, std::int64_t times);
  /// Sorts the prints and cuts them to `max_prints`.
  void trim_prints();
};

}  // namespace weft::fabric
