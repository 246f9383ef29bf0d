// A linked program as plain data: where the toolchain ends and the machine begins.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/geometry.hpp"
#include "base/ids.hpp"
#include "image/kernel.hpp"
#include "image/registers.hpp"
#include "machine/machine_spec.hpp"

namespace weft {

/// One switch position of a route.
struct Rule {
  PortSet inputs;
  PortSet outputs;    ///< If empty, what it accepts is dropped.
  bool swap = false;  ///< Accepts the partner color instead of its own.
  /// It takes these from the position before, and so follows when a kernel rewrites that one.
  bool inherits_inputs = false;
  bool inherits_outputs = false;

  friend auto operator<=>(const Rule&, const Rule&) = default;
};

/// When a router removes the command that it has obeyed from a control wavelet.
enum class PopMode : std::uint8_t {
  never,
  always,
  on_advance,         ///< If the command was an advance, and it moved the switch.
  on_advance_or_nop,  ///< That, or if the command was the one that does nothing.
};
/// As a route spells them, in the order of PopMode.
inline constexpr std::array<std::string_view, 4> pop_mode_names{"never", "always", "adv",
                                                                "adv_nop"};

/// How a router with an adder makes one f32 of the wavelets at a position's inputs.
enum class Combine : std::uint8_t { sum, max, min };
inline constexpr std::array<std::string_view, 3> combine_names{"sum", "max", "min"};

inline constexpr int max_switch_positions = 4;

/// What one router does with one color.
struct Route {
  Color color{};
  std::vector<Rule> positions;  ///< At least one.
  int start = 0;
  bool ring = false;  ///< Advancing past the last position wraps.
  PopMode pop = PopMode::never;
  Span span;  ///< Where it was painted.
  /// Such a route has no swap, nor has its partner's, and the kernel cannot rewrite it.
  std::optional<Combine> combine;
  bool torn_down =
      false;  ///< When the run starts. The core then has word of it from the first cycle.
};

struct ColorFilter {
  Color color{};
  CounterFilter counter;
};

/// What like tiles share.
struct TileKind {
  std::vector<Route> routes;         ///< In order of color, as they are when the run starts.
  int kernel = -1;                   ///< Indexes Image::kernels, if the tile has code.
  std::vector<Color> socket_colors;  ///< For each of the kernel's sockets.
  Span code_span;                    ///< Where the layout put the kernel here.
  std::vector<ColorFilter> filters;  ///< At most one for a color.
  /// The colors that carry packets, which the router sends where their headers say. See packet.hpp.
  /// None of them has a route, or is among those that the kernel rewrites.
  ColorSet packet_colors = 0;
  Span packet_span;   ///< Where the layout said so.
  Rewrites rewrites;  ///< Those of its kernel.

  const Route* route(Color color) const;
  /// The colors that may come from any side and go to any, so that only the run can tell.
  ColorSet free_colors() const { return packet_colors | rewrites.routes; }
};

struct NamedRegion {
  std::string name;
  std::vector<Rect> rects;  ///< They may overlap.
};

struct Image {
  MachineSpec machine;
  std::vector<Kernel> kernels;
  std::vector<TileKind> kinds;  ///< The first is the idle tile, with no routes and no code.
  Grid<std::uint32_t> kind_of;  ///< Its size is the fabric's.
  std::vector<NamedRegion> regions;
  std::vector<std::string> color_names;  ///< By number; empty for a color that is not used.
  ColorSet bank_colors = 0;  ///< Those that the layout made for packets, with or without an `mp`.
  Budget budget;             ///< The most that any PE uses.
  std::vector<Diagnostic> diagnostics;     ///< Warnings and notes from compiling and linking.
  std::vector<std::string> layout_prints;  ///< The lines that the layout printed.

  /// The program's y grows downward. So it calls Port::up south, and pictures have row 0 on top.
  /// Its kernels run only tasks, and have a socket for each color, which messages do not mention.
  bool by_compass = false;
  /// A kernel's print is no line of its own: only a '\n' ends one.
  bool prints_in_pieces = false;

  const TileKind& kind_at(Coord at) const { return kinds[kind_of[at]]; }
  /// Null where the tile has no code.
  const Kernel* kernel_at(Coord at) const;

  /// A place just off the fabric is the tile on the far side, if the machine joins those edges.
  Coord wrapped(Coord at) const;
  /// Where a link leads. That is off the fabric at an edge which is not joined.
  Coord beyond(Coord at, Port link) const { return wrapped(neighbor(at, link)); }
};

/// As a layout writes it: "[C>D* ; U>D ; ring]".
std::string to_string(const Route& route);
/// That, or by the compass: "[RAMP → NORTH; position 1: SOUTH → NORTH; ring]".
std::string route_text(const Image& image, const Route& route);
/// "WEST", "RAMP"
std::string_view compass_name(Port port);

}  // namespace weft
