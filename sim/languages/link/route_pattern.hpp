// A route for a whole region, and the route that it gives on one PE. The two differ where the
// region is mirrored, and at a bar, which closes the route at the region's edge: `[L>CR|R]` is
// `[L>C]` on the last PE of each row.
#pragma once

#include <vector>

#include "image/image.hpp"

namespace weft::linking {

/// The mirrorings that a region has undergone.
struct Flips {
  bool horizontal = false;
  bool vertical = false;

  friend bool operator==(Flips, Flips) = default;
};

struct RoutePattern {
  struct Position {
    Rule rule;
    PortSet input_bar;   ///< Inputs to drop on the region's outermost PEs on that side.
    PortSet output_bar;  ///< Outputs, likewise.
  };
  std::vector<Position> positions;
  int start = 0;
  bool ring = false;
  PopMode pop = PopMode::never;
  std::optional<Combine> combine;

  /// The links that any bar names, once mirrored.
  PortSet barred_links(Flips flips = {}) const;
  bool has_swap() const;
  /// The route, without color or span, on a PE that lies on these `edges` of the mirrored region.
  Route on_pe(Flips flips, PortSet edges) const;
};

}  // namespace weft::linking
