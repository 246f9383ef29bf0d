// Where a router sends a wavelet: the one rule, which everything else only remembers or obeys.
#pragma once

#include <cstdint>

#include "fabric/router/control.hpp"

namespace weft::fabric {

/// What can become of a copy. The first five are the ports, in their order.
enum class Exit : std::uint8_t {
  core = number(Port::core),
  drop,    ///< The rule has no output.
  notice,  ///< No copy, but word to the core that the color has been torn down.
};
inline constexpr int exit_count = 7;
constexpr Exit exit_through(Port port) { return static_cast<Exit>(port); }

/// A set of copies, with a bit for each exit: in the low byte those that keep the wavelet's color,
/// and in the high byte those that a swap gives the partner's. It is empty if no rule accepts it.
using Fanout = std::uint16_t;

constexpr Fanout copy_through(Exit exit, bool swapped = false) {
  return 1U << (static_cast<int>(exit) + (swapped ? 8 : 0));
}
constexpr bool is_accepted(Fanout fanout, bool swapped) {
  return (swapped ? fanout >> 8 : fanout & 0xffU) != 0;
}
// Of the copy at one bit of a fanout.
constexpr Exit exit_of(int bit) { return static_cast<Exit>(bit % 8); }
constexpr Color leaving_color(Color arrived, int bit) {
  return bit < 8 ? arrived : partner(arrived);
}

/// All that a router's own wavelets can change in it.
struct RouterSetting {
  Switches switches;
  ColorSet torn_down = 0;

  friend bool operator==(const RouterSetting&, const RouterSetting&) = default;
};

/// For a wavelet that has come in through `port`. Its own color's route may accept it, and so may
/// that of the partner color, with a swap.
inline Fanout find_fanout(const RouteSettings& routes, const RouterSetting& router, Port port,
                          Color arrived) {
  Fanout fanout = 0;
  for (const bool swapped : {false, true}) {
    const Color color = swapped ? partner(arrived) : arrived;
    const Rule& rule = routes[number(color)].positions[router.switches.position(color)];
    if (rule.swap != swapped || !rule.inputs.has(port) || has_color(router.torn_down, color))
      continue;
    fanout |= rule.outputs.empty() ? copy_through(Exit::drop, swapped)
                                   : rule.outputs.bits * copy_through(Exit{}, swapped);
  }
  return fanout;
}

}  // namespace weft::fabric
