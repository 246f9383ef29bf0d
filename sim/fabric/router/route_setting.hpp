// What one router does with each color at the moment, as plain data that a tile can hold.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "image/image.hpp"

namespace weft {

/// It starts as the layout's Route, and stays so unless the kernel rewrites it.
struct RouteSetting {
  std::array<Rule, max_switch_positions> positions{};
  std::uint8_t used = 0;  ///< A bit for each position that has been set.
  bool ring = false;
  PopMode pop = PopMode::never;
  std::optional<Combine> combine;

  static RouteSetting of(const Route& route) {
    RouteSetting setting{.used = static_cast<std::uint8_t>((1U << route.positions.size()) - 1),
                         .ring = route.ring,
                         .pop = route.pop,
                         .combine = route.combine};
    std::ranges::copy(route.positions, setting.positions.begin());
    return setting;
  }

  /// With no span. A position that the switch passes over accepts nothing.
  Route as_route(Color color) const {
    return {color, {positions.begin(), positions.begin() + length()}, 0, ring, pop, {}, combine};
  }

  bool has(int position) const { return (used >> position & 1U) != 0; }
  /// Up to the last that has been set.
  int length() const { return static_cast<int>(std::bit_width(used | 1U)); }
  bool is_switch() const { return used > 1; }

  /// Where an advance takes the switch: nowhere from its last position, unless it is a ring.
  int position_after(int position) const {
    const unsigned later = used >> (position + 1);
    if (later != 0) return position + 1 + std::countr_zero(later);
    return ring ? 0 : position;
  }

  friend auto operator<=>(const RouteSetting&, const RouteSetting&) = default;
};

/// By color.
using RouteSettings = std::array<RouteSetting, max_colors>;

}  // namespace weft
