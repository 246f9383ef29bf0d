// A route as a layout writes it, such as `[L|L>CR|R]`, and the route that it gives on one PE.
#pragma once

#include <vector>

#include "image/image.hpp"
#include "languages/paint/lexer.hpp"

namespace weft::linker {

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

  /// The links that any bar names, once mirrored.
  PortSet barred_links(Flips flips = {}) const;
  bool has_swap() const;
  /// The route, without color or span, on a PE that lies on these `edges` of the mirrored region.
  Route on_pe(Flips flips, PortSet edges) const;
};

/// Reads from after the `[` to after the `]`. Throws Error.
RoutePattern parse_route(Tokens& tokens);

}  // namespace weft::linker
