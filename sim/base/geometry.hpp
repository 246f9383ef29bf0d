// Positions on the mesh. x grows to the right and y upward.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace weft {

struct Coord {
  int x = 0;
  int y = 0;

  friend bool operator==(Coord, Coord) = default;
  /// Row by row, from the bottom: the order of PEs in every file and report.
  friend std::strong_ordering operator<=>(Coord a, Coord b) {
    return a.y != b.y ? a.y <=> b.y : a.x <=> b.x;
  }
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool empty() const { return width <= 0 || height <= 0; }
  std::int64_t area() const { return empty() ? 0 : std::int64_t{width} * height; }
  bool contains(Coord at) const {
    return at.x >= x && at.x < x + width && at.y >= y && at.y < y + height;
  }
  friend bool operator==(const Rect&, const Rect&) = default;
};

/// A router's ports: four links, and the ramp to its core.
enum class Port : std::uint8_t { left, right, up, down, core };

inline constexpr std::array link_ports{Port::left, Port::right, Port::up, Port::down};
inline constexpr std::array all_ports{Port::left, Port::right, Port::up, Port::down, Port::core};

constexpr int number(Port port) { return static_cast<int>(port); }
constexpr char letter(Port port) { return "LRUDC"[number(port)]; }

/// The port at the other end of a link.
constexpr Port opposite(Port link) { return static_cast<Port>(number(link) ^ 1); }

constexpr Coord neighbor(Coord at, Port port) {
  return {at.x + (port == Port::right) - (port == Port::left),
          at.y + (port == Port::up) - (port == Port::down)};
}

struct PortSet {
  std::uint8_t bits = 0;

  constexpr bool empty() const { return bits == 0; }
  constexpr bool has(Port port) const { return (bits >> number(port) & 1) != 0; }
  constexpr void add(Port port) { bits |= 1U << number(port); }
  friend auto operator<=>(PortSet, PortSet) = default;
};

/// One value for each tile of a fabric.
template <class T>
struct Grid {
  int width = 0;
  int height = 0;
  std::vector<T> cells;  ///< Row by row.

  Grid() = default;
  Grid(int columns, int rows, const T& fill = {})
      : width(columns), height(rows), cells(static_cast<std::size_t>(columns) * rows, fill) {}

  bool contains(Coord at) const { return Rect{0, 0, width, height}.contains(at); }
  std::size_t index(Coord at) const { return static_cast<std::size_t>(at.y) * width + at.x; }
  T& operator[](Coord at) { return cells[index(at)]; }
  const T& operator[](Coord at) const { return cells[index(at)]; }
  friend bool operator==(const Grid&, const Grid&) = default;
};

/// Calls `visit` with each position of a grid, row by row.
template <class T, class Visit>
void for_each_coord(const Grid<T>& grid, const Visit& visit) {
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) visit(Coord{x, y});
  }
}

/// Covers exactly these PEs with few, disjoint rectangles.
std::vector<Rect> to_rectangles(std::vector<Coord> pes);

/// "(2, 1)"
std::string to_string(Coord at);
/// "(1..100, 7)": both ends are included.
std::string to_string(const Rect& rect);

}  // namespace weft
