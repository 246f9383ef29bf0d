// Draws up the plans of a fabric's tiles, one for each set of like tiles.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "fabric/plan/plan.hpp"

namespace weft::fabric {

class Planner {
 public:
  /// Both must outlive the planner, and it the plans.
  Planner(const Image& image, const Setup& setup);

  /// Null off the edge. Throws Error for a router with more lanes than Weft can hold.
  const Floorplan* floorplan_at(Coord at);

  const Plan& plan_at(const Site& site);

 private:
  using LinkColors = std::array<ColorSet, link_ports.size()>;

  Floorplan draw_floorplan(Coord at, const TileKind& kind, const LinkColors& arriving);
  const DecodedKernel* code_of(const TileKind& kind);

  const Image& image_;
  const Setup& setup_;
  std::map<std::pair<int, bool>, DecodedKernel> codes_;
  std::vector<LinkColors> sent_by_kind_;
  std::set<Coord> stream_tiles_;
  std::map<std::pair<std::uint32_t, LinkColors>, Floorplan> floorplans_;
  /// A tile with a stream shares its plan with no other, so its place is part of the key.
  std::map<std::pair<decltype(Site::floors), std::optional<Coord>>, Plan> plans_;
};

}  // namespace weft::fabric
