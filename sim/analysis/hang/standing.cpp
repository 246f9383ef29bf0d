#include "analysis/hang/standing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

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

class Groups {
 public:
  explicit Groups(const Image& image) : image_(image) {}

  /// The groups that a tile of this kind and state belongs to: one for each thing that it does.
  std::vector<Group*> of(const TileKind& kind, const TileState& state) {
    std::vector<Group*> found;
    if (kind.kernel < 0) return found;
    for (const ThreadState& thread : state.threads) {
      if (thread.activity == Activity::join) continue;
      Group* group =
          add({name_activity(image_, kind, thread), name_activity(image_, kind, thread, true),
               name_progress(thread), thread.at_rest});
      if (std::ranges::count(found, group) == 0) found.push_back(group);
    }
    if (state.threads.empty()) {
      const Span& end = image_.kernels[kind.kernel].code[state.ended_pc].span;
      const std::string text = "ended at " + file_and_line(end);
      found.push_back(add({text, text, "", true}));
    }
    return found;
  }

  std::vector<Group*> sorted() {
    std::vector<Group*> all;
    for (auto& [text, group] : groups_) all.push_back(&group);
    std::ranges::stable_sort(all, {}, [](const Group* group) {
      return std::tuple(group->quiet, -std::ssize(group->pes), group->pes.front());
    });
    return all;
  }

 private:
  Group* add(const Group& like) {
    Group& group = groups_.try_emplace(like.singular, like).first->second;
    if (group.progress != like.progress) group.progress.clear();
    return &group;
  }

  const Image& image_;
  std::map<std::string, Group> groups_;
};

}  // namespace

std::vector<Note> standing(const Image& image, const Snapshot& snapshot, std::size_t most) {
  Groups groups(image);
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Group*>> known;
  for_each_coord(image.kind_of, [&](Coord pe) {
    const auto [entry, is_new] = known.try_emplace({image.kind_of[pe], snapshot.state_of[pe]});
    if (is_new) entry->second = groups.of(image.kind_at(pe), snapshot.at(pe));
    for (Group* group : entry->second) group->pes.push_back(pe);
  });

  const std::vector<Group*> sorted = groups.sorted();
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
