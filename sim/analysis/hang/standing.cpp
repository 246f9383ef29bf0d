// Where the PEs stand, with like PEs grouped so that any fabric fits on a screen.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/hang/hang.hpp"
#include "analysis/live_tile.hpp"
#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

struct Group {
  std::string singular;
  std::string plural;
  std::string progress;  ///< Empty if the PEs differ in it.
  bool quiet = false;    ///< At rest, or ended.
  std::vector<Coord> pes;
};

/// By what their PEs do.
using Groups = std::map<std::string, Group>;

/// The groups that a PE belongs to: one for each thing that it does.
std::set<Group*> groups_of(const Image& image, const TileKind& kind, const TileState& state,
                           Groups& groups) {
  std::set<Group*> found;
  if (kind.kernel < 0) return found;
  const auto join = [&](const Group& like) {
    Group& group = groups.try_emplace(like.singular, like).first->second;
    if (group.progress != like.progress) group.progress.clear();
    found.insert(&group);
  };
  for (const ThreadState& thread : state.threads) {
    const bool is_main = &thread == state.threads.data() && state.ended_pc < 0;
    const bool is_idle = thread.activity == Activity::rest && !is_main && thread.microthread < 0;
    if (thread.activity == Activity::join || is_idle) continue;
    join({name_activity(image, kind, state, thread),
          name_activity(image, kind, state, thread, true), name_progress(thread), thread.at_rest});
  }
  if (has_ended(state)) {
    const Span& end = image.kernels[kind.kernel].code[state.ended_pc].span;
    const std::string text = "ended at " + file_and_line(end);
    join(image.by_compass ? Group{"has no tasks", "have no tasks", "", true}
                          : Group{text, text, "", true});
  }
  return found;
}

}  // namespace

std::vector<Note> standing(const Image& image, const Snapshot& snapshot, std::size_t most) {
  Groups groups;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::set<Group*>> known;
  for_each_coord(image.kind_of, [&](Coord pe) {
    const auto [entry, is_new] = known.try_emplace({image.kind_of[pe], snapshot.state_of[pe]});
    if (is_new) entry->second = groups_of(image, image.kind_at(pe), snapshot.at(pe), groups);
    for (Group* group : entry->second) group->pes.push_back(pe);
  });

  std::vector<const Group*> sorted;
  for (const auto& [text, group] : groups) sorted.push_back(&group);
  std::ranges::stable_sort(sorted, {}, [](const Group* group) {
    return std::tuple(group->quiet, -std::ssize(group->pes), group->pes.front());
  });
  const std::size_t shown = sorted.size() <= most ? sorted.size() : most - 1;
  std::vector<Note> lines;
  std::vector<Coord> others;
  for (const Group* group : sorted) {
    if (lines.size() == shown) {
      others.insert(others.end(), group->pes.begin(), group->pes.end());
      continue;
    }
    lines.push_back(
        {fmt::format("{} {}{}", name_pes(group->pes),
                     group->pes.size() == 1 ? group->singular : group->plural, group->progress)});
  }
  if (!others.empty()) {
    lines.push_back(
        {fmt::format("and {} more groups, on {}", sorted.size() - shown, name_pes(others))});
  }
  return lines;
}

}  // namespace weft::analysis
