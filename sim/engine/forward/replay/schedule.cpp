#include "engine/forward/replay/schedule.hpp"

#include <algorithm>
#include <map>

#include "base/distinct.hpp"

namespace weft::engine::forward {
namespace {

struct Member {
  std::uint32_t routine = 0;
  std::vector<Level> levels;  ///< Of its stages.
  std::uint32_t pe = 0;

  friend auto operator<=>(const Member&, const Member&) = default;
};

/// Sorted, so that the PEs of a group reach their stages at the same levels wherever that can be.
std::vector<Member> members_of(const Cookbook& cookbook, const Levels& levels,
                               std::vector<Routine>& routines, Budget& budget) {
  std::vector<Member> members;
  std::map<std::vector<std::uint32_t>, std::uint32_t> numbers;
  std::vector<std::uint32_t> key;  // The stage of each receive, and then the recipe.
  std::vector<Level> distinct;
  for (std::uint32_t pe = 0; pe < cookbook.reduction_numbers.size(); ++pe) {
    const Recipe& recipe = cookbook.recipe_of(pe);
    if (recipe.nodes.empty()) continue;
    const std::span<const Level> of_receives = levels.of_receives(pe);
    distinct = {0};
    std::ranges::unique_copy(of_receives, std::back_inserter(distinct));
    sort_distinct(distinct);
    key.clear();
    for (const Level level : of_receives)
      key.push_back(std::ranges::lower_bound(distinct, level) - distinct.begin());
    key.push_back(cookbook.reduction_of(pe).recipe);

    const auto [entry, is_new] = numbers.try_emplace(key, routines.size());
    if (is_new) {
      const Routine& made = routines.emplace_back(recipe, std::span(key).first(of_receives.size()));
      budget.take(sizeof(Step) * recipe.nodes.size() +
                  sizeof(Lanes) * (made.constants.size() + made.scratch));
      budget.check();
    }
    members.push_back({entry->second, distinct, pe});
  }
  std::ranges::sort(members);
  return members;
}

void add_jobs(std::span<const Member> members, Schedule& schedule) {
  const auto group = static_cast<std::uint32_t>(schedule.groups.size());
  const std::vector<Stage>& stages = schedule.routines[members.front().routine].stages;
  std::vector<Level> levels;
  for (std::uint32_t stage = 0; stage < stages.size(); ++stage) {
    if (stages[stage].steps.empty()) continue;
    levels.clear();
    for (const Member& member : members) levels.push_back(member.levels[stage]);
    sort_distinct(levels);
    if (schedule.shifts.size() <= levels.back()) schedule.shifts.resize(levels.back() + 1);
    for (const Level level : levels) {
      Shift& shift = schedule.shifts[level];
      (levels.size() > 1 ? shift.in_turn : shift.side_by_side)
          .push_back({group, stage, level == levels.back()});
      if (levels.size() == 1) shift.steps += std::ssize(stages[stage].steps);
    }
  }
}

}  // namespace

Schedule::Schedule(const Cookbook& cookbook, const Levels& levels, Budget& budget) {
  const std::vector<Member> members = members_of(cookbook, levels, routines, budget);
  for (auto first = members.begin(); first != members.end();) {
    auto last = first;
    while (last != members.end() && last - first < lane_count && last->routine == first->routine)
      ++last;
    add_jobs({first, last}, *this);
    Group& group = groups.emplace_back(end);
    group.routine = first->routine;
    group.lanes = static_cast<int>(last - first);
    std::transform(first, last, group.pes.begin(), [](const Member& member) { return member.pe; });
    const Routine& routine = routines[group.routine];
    end.kept += routine.kept;
    end.changing += routine.changing.size();
    end.wires += routine.wires.size();
    first = last;
  }
}

}  // namespace weft::engine::forward
