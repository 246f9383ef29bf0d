// The kinds of tile that placing gives rise to. A tile starts idle, and each mark on it leads from
// one kind to another, so like tiles share one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "image/image.hpp"
#include "languages/paint/interner.hpp"
#include "languages/paint/kernel_set.hpp"
#include "languages/paint/layout.hpp"

namespace weft::linker {

/// Where one PE lies in a marked region.
struct Site {
  Coord pe;  ///< For messages only.
  Flips flips;
  PortSet edges;  ///< The directions in which it is the region's last PE.
};

class KindTable {
 public:
  /// `kernels` is the list that `bound` indexes.
  KindTable(const Layout& layout, const ColorNumbers& colors, const BoundKernels& bound,
            const std::vector<Kernel>& kernels);

  /// The kind that a tile becomes when marked. Throws Error for a second route or kernel.
  std::uint32_t after(std::uint32_t kind, std::span<const Mark> marks, const Site& site);

  /// The idle kind and those that the grid holds, which is renumbered to match.
  std::vector<TileKind> finish(Grid<std::uint32_t>& kind_of) const;

 private:
  /// A paint as it comes out at one kind of site.
  struct Stroke {
    std::uint32_t paint = 0;
    Flips flips;
    PortSet edges;

    friend bool operator==(const Stroke&, const Stroke&) = default;
  };
  struct Recipe {
    std::vector<Stroke> strokes;  ///< In order of color.
    std::optional<std::uint32_t> code;

    std::size_t hash() const;
    friend bool operator==(const Recipe&, const Recipe&) = default;
  };

  Color color_of(const Stroke& stroke) const;
  Route route_of(const Stroke& stroke) const;
  void add_paint(Recipe& recipe, std::uint32_t paint, const Site& site) const;
  void add_code(Recipe& recipe, std::uint32_t code, Coord pe) const;
  TileKind build(const Recipe& recipe) const;

  const Layout& layout_;
  const ColorNumbers& colors_;
  const BoundKernels& bound_;
  const std::vector<Kernel>& kernels_;
  Interner<Recipe> recipes_;
};

}  // namespace weft::linker
