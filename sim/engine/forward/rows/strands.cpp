#include "engine/forward/rows/strands.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <map>

namespace weft::engine::forward {
namespace {

bool keeps_to_its_row(const fabric::Plan& plan) {
  const auto is_vertical = [](const auto& way) {
    return way.port == Port::up || way.port == Port::down;
  };
  return std::ranges::none_of(plan.lanes, is_vertical) &&
         std::ranges::none_of(plan.branches, is_vertical);
}

/// Where a strand begins, and its tiles. A null stands for one without storage.
using Pattern = std::pair<int, std::vector<const fabric::Floorplan*>>;

}  // namespace

Strands::Strands(const fabric::Fabric& fabric) {
  tsl::robin_map<const fabric::Plan*, bool> known{{nullptr, true}};
  const bool wraps = fabric.image().machine.fabric.wrap_x != 0;
  std::map<Pattern, std::size_t> numbers;
  for (int y = 0; y < fabric.rows().end; ++y) {
    Pattern pattern;
    const auto end_strand = [&](int x) {
      auto& [begin, floors] = pattern;
      if (std::ranges::count(floors, nullptr) < std::ssize(floors)) {
        const std::size_t number = numbers.try_emplace(pattern, kinds.size()).first->second;
        if (number == kinds.size()) kinds.push_back({begin, x});
        kinds[number].rows.push_back(y);
      }
      begin = x + 1;
      floors.clear();
    };
    for (int x = 0; x < fabric.width(); ++x) {
      const fabric::Plan* plan = fabric.plan({x, y});
      const auto [entry, is_new] = known.try_emplace(plan);
      if (is_new) entry.value() = keeps_to_its_row(*plan);
      const bool is_on_joined_edge = wraps && (x == 0 || x == fabric.width() - 1);
      if (entry->second && !(is_on_joined_edge && plan != nullptr)) {
        pattern.second.push_back(plan == nullptr ? nullptr : plan->floor);
      } else {
        end_strand(x);
        trunk.push_back({x, y});
      }
    }
    end_strand(fabric.width());
  }

  std::erase_if(kinds, [&](const LikeStrands& kind) {
    if (kind.rows.size() > 1) return false;
    for (Coord at{kind.begin, kind.rows.front()}; at.x < kind.end; ++at.x) {
      if (fabric.plan(at) != nullptr) trunk.push_back(at);
    }
    return true;
  });
}

}  // namespace weft::engine::forward
