// Who shares lanes with whom, and in what order the groups run their stages.
#pragma once

#include <vector>

#include "engine/forward/replay/levels.hpp"
#include "engine/forward/replay/routine.hpp"

namespace weft::engine::forward {

/// PEs with one routine, one to a lane.
struct Group {
  std::uint32_t routine = 0;
  int lanes = 0;
  std::array<std::uint32_t, lane_count> pes{};
  // Where its slots start, among those of all the groups.
  std::uint32_t kept = 0;
  std::uint32_t changing = 0;
  std::uint32_t wires = 0;
};

/// One stage of one group. If its PEs reach that stage at different levels, it runs at each of
/// them. Each time, more of its lanes come out right, and no one reads the others yet.
struct Job {
  std::uint32_t group = 0;
  std::uint32_t stage : 31 = 0;
  bool is_final : 1 = true;  ///< All its lanes are right, so its guards count.
};

/// The jobs of one level.
struct Shift {
  std::vector<Job> in_turn;       ///< Those that run more than once. They go first.
  std::vector<Job> side_by_side;  ///< The others, which threads may share.
  std::int64_t steps = 0;         ///< Of the latter.
};

struct Schedule {
  Schedule() = default;
  /// Throws a Refusal.
  Schedule(const Cookbook& cookbook, const Levels& levels, Budget& budget);

  std::vector<Routine> routines;
  std::vector<Group> groups;
  std::vector<Shift> shifts;
  Group end;  ///< Its slots start after those of the last.
};

}  // namespace weft::engine::forward
