// Draws up the plans of a fabric's tiles, one for each set of like tiles.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "fabric/plan/plan.hpp"
#include "fabric/plan/tallies.hpp"

namespace weft::fabric {

class Planner {
 public:
  /// Both must outlive the planner, and it the plans.
  Planner(const Image& image, const Setup& setup);

  /// Null off the edge.
  const Floorplan* floorplan_at(Coord at);

  const Plan& plan_at(const Site& site);
  /// The size of Journal::runs.
  std::size_t tallies() const { return tallies_.size; }

 private:
  using LinkColors = std::array<ColorSet, link_ports.size()>;

  Floorplan draw_floorplan(const TileKind& kind, const LinkColors& arriving);  // floorplan.cpp
  const DecodedKernel* code_of(const TileKind& kind);

  const Image& image_;
  const Setup& setup_;
  Tallies tallies_{image_};
  std::map<std::pair<int, bool>, DecodedKernel> codes_;
  std::vector<LinkColors> sent_by_kind_;
  /// Each tile with a stream or a cable, and the colors that those bring it.
  std::map<Coord, LinkColors> fed_;
  std::map<std::pair<std::uint32_t, LinkColors>, Floorplan> floorplans_;
  /// Such a tile shares its plan with no other, so its place is part of the key.
  std::map<std::pair<decltype(Site::floors), std::optional<Coord>>, Plan> plans_;
};

}  // namespace weft::fabric
