// The commands in a control wavelet, and what they do to a switch.
#pragma once

#include <cstdint>

#include "fabric/router/route_setting.hpp"
#include "image/arithmetic.hpp"

namespace weft::fabric {

enum class Command : std::uint8_t {
  none,
  advance,
  reset,
  teardown,  ///< Once it has passed, the color accepts nothing until the kernel writes its route.
};

/// Eight commands of three bits: bits 6 to 13 of the high word, and then the low word.
class CommandList {
 public:
  explicit CommandList(Bits payload)
      : rest_(payload & ~list_mask),
        list_((payload >> high_shift & 0xffU) | (payload & 0xffffU) << 8) {}

  Command first() const { return static_cast<Command>(list_ & code_mask); }
  bool kept_from_core() const { return (list_ & keep_bit) != 0; }

  /// The payload as it leaves a router that obeys the first command. `can_advance` says whether an
  /// advance would move that router's switch.
  Bits passed_on(PopMode mode, bool can_advance) const {
    const bool advances = first() == Command::advance && can_advance;
    const bool pops =
        (mode == PopMode::always && first() != Command::teardown) ||
        (mode == PopMode::on_advance && advances) ||
        (mode == PopMode::on_advance_or_nop && (advances || first() == Command::none));
    const Bits list = pops ? list_ >> 3 | keep_bit << 21 : list_;
    return rest_ | (list & 0xffU) << high_shift | list >> 8;
  }

 private:
  static constexpr int high_shift = 16 + 6;
  static constexpr Bits list_mask = 0xffU << high_shift | 0xffffU;
  static constexpr Bits code_mask = 3;
  static constexpr Bits keep_bit = 4;

  Bits rest_;
  Bits list_;
};

/// The position of every switch in one router, two bits to a color.
class Switches {
 public:
  int position(Color color) const { return static_cast<int>(bits_ >> 2 * number(color) & 3U); }

  /// The positions of a color and its partner as one number below 16, the even color lowest.
  int pair_position(Color color) const {
    return static_cast<int>(bits_ >> 2 * (number(color) & ~1) & 15U);
  }

  /// The inverse of `pair_position`, with every other switch at 0.
  static Switches of_pair(Color color, int pair) {
    Switches switches;
    switches.bits_ = static_cast<std::uint64_t>(pair) << 2 * (number(color) & ~1);
    return switches;
  }

  void set(Color color, int position) {
    const int shift = 2 * number(color);
    bits_ = (bits_ & ~(std::uint64_t{3} << shift)) | static_cast<std::uint64_t>(position) << shift;
  }

  bool can_advance(Color color, const RouteSetting& route) const {
    return route.position_after(position(color)) != position(color);
  }

  void obey(Color color, const RouteSetting& route, Command command) {
    if (command == Command::reset) set(color, 0);
    if (command == Command::advance) set(color, route.position_after(position(color)));
  }

  friend bool operator==(Switches, Switches) = default;

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace weft::fabric
