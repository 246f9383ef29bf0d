// Regions: sets of PEs with routes, code and names on them.
//
// A region is never a list of PEs. It is a node in a graph of the operations that made it, and the
// place of its lower left corner. A wafer of like rows takes three nodes:
//
//     Copies(1170 times, upward) -> Marked(a route) -> Box(760 x 1)
//
// Nodes never change, and equal ones are stored once, so to copy or move a region costs nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/geometry.hpp"
#include "base/interner.hpp"
#include "languages/link/limits.hpp"
#include "languages/link/route_pattern.hpp"

namespace weft::linking {

/// A node's parts have lower numbers than it has. Node 0 is empty.
using NodeId = std::uint32_t;

struct Region {
  NodeId node = 0;
  Coord corner;

  bool empty() const { return node == 0; }
  friend bool operator==(Region, Region) = default;
};

/// Something put on every PE of a node.
struct Mark {
  enum class Kind : std::uint8_t { route, code, name, packets, terminal, transport };
  Kind kind = Kind::route;
  std::uint32_t index = 0;  ///< Into the Layout's table for that kind, or the front end's code.

  friend auto operator<=>(Mark, Mark) = default;
};

struct RegionNode {
  struct Box {
    friend bool operator==(Box, Box) = default;
  };
  struct Overlay {
    std::vector<Region> parts;  ///< Their corners are counted from this node's.
    friend bool operator==(const Overlay&, const Overlay&) = default;
  };
  struct Copies {
    Region first;
    int count = 0;
    Coord step;
    friend bool operator==(Copies, Copies) = default;
  };
  struct Mirrored {
    NodeId base = 0;
    Flips flips;
    friend bool operator==(Mirrored, Mirrored) = default;
  };
  struct Marked {
    NodeId base = 0;
    Mark mark;
    friend bool operator==(Marked, Marked) = default;
  };

  std::variant<Box, Overlay, Copies, Mirrored, Marked> form;
  int width = 0;  ///< Of its bounding box.
  int height = 0;
  bool solid = true;       ///< It is known to fill its bounding box.
  bool has_marks = false;  ///< On itself or on any part.

  std::uint64_t hash() const;
  friend bool operator==(const RegionNode&, const RegionNode&) = default;
};

enum class Axis : std::uint8_t { x, y };

/// A distance as the layout gives it, before it is known to be in range.
struct Offset {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

/// Makes regions and holds their nodes. Each operation throws Error at `where` beyond a limit.
class Regions {
 public:
  Regions();

  const RegionNode& operator[](NodeId node) const { return nodes_[node]; }
  Rect bounds(Region region) const;
  bool has_pes(Region region) const { return nodes_[region.node].width > 0; }
  /// The distinct marks anywhere in the region, in order.
  std::vector<Mark> marks_in(Region region) const;

  Region rect(Offset corner, Offset size, const Span& where);
  Region mirrored(Region region, Flips flips, const Span& where);
  Region marked(Region region, Mark mark, const Span& where);
  /// A mark on no PE. It takes no room, and passes to any region that it is joined with.
  Region loose(Mark mark, const Span& where);
  /// The same PEs, with each mark replaced by what `change` makes of it.
  Region remarked(Region region, const std::function<Mark(Mark)>& change, const Span& where);
  Region copies(Region region, std::int64_t count, Offset step, const Span& where);
  Region overlay(std::vector<Region> parts, const Span& where);
  /// Each part's bounding box starts where the one before it ends; the first stays where it is.
  Region stack(std::vector<Region> parts, Axis axis, const Span& where);

 private:
  NodeId add(const RegionNode& node, const Span& where);
  Region with_mark(Region region, Mark mark, const Span& where);
  Region overlay_pes(std::vector<Region> parts, const Span& where);
  bool fill(std::span<const Region> parts, const Rect& box) const;

  Interner<RegionNode> nodes_;
  WorkMeter pieces_{max_pieces, "distinct regions and parts of regions"};
  WorkMeter remarkings_{max_pieces, "parts of regions to be marked again"};
};

Region moved(Region region, Offset by, const Span& where);

/// Appends `rect`, merged with the last ones for as long as together they are a rectangle.
void append_merged(std::vector<Rect>& rects, Rect rect);

}  // namespace weft::linking
