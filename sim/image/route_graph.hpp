// Following static routes: who takes a wavelet, who could have sent it, and where a color meets
// the outside. Every switch position counts, since any of them may come into force.
#pragma once

#include <vector>

#include "image/image.hpp"

namespace weft {

/// One switch position of one route. It points into a TileKind.
struct RuleRef {
  const Route* route = nullptr;
  int position = 0;

  const Rule& rule() const { return route->positions[position]; }
  /// The color that its wavelets have when they arrive; they leave on the route's own.
  Color arriving_color() const { return rule().swap ? partner(route->color) : route->color; }
};

/// The rules that take what arrives at `port` on `color`: the color's own, then its partner's
/// swaps.
std::vector<RuleRef> rules_accepting(const TileKind& kind, Port port, Color color);
/// The rules that send out of `port` on `color`.
std::vector<RuleRef> rules_emitting(const TileKind& kind, Port port, Color color);

/// Whether there is any such rule, or the color is one of TileKind::free_colors.
bool accepts(const TileKind& kind, Port port, Color color);
bool emits(const TileKind& kind, Port port, Color color);

/// Whether the link leads off the fabric or to an idle tile.
bool is_open(const Image& image, Coord pe, Port link);

/// A link of `pe` where a host stream can meet the fabric.
struct OpenPort {
  Coord pe;
  Port port = Port::left;
  Color color{};  ///< On the link, which for a swap's input is the partner of the route's color.

  friend auto operator<=>(const OpenPort&, const OpenPort&) = default;
};

/// The links on which the routes of `color` accept from off the fabric or, if there are none, from
/// an idle tile; in the order of PEs. If its own routes have no such link, those on which its
/// partner's swaps accept it: so a stream into a swap may be called by either name.
std::vector<OpenPort> open_inputs(const Image& image, Color color);

/// The links on which the routes of `color` send off the fabric or, if there are none, to an idle
/// tile; in the order of PEs.
std::vector<OpenPort> open_outputs(const Image& image, Color color);

}  // namespace weft
