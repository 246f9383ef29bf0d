// Routes that the linker finds itself, once every terminal has its place.
//
// A transport joins the k-th PE of one terminal to the k-th of another. Each path is an L: it
// leaves a row of senders vertically, or a column horizontally, and turns once. The paths of a row
// and a column cross, so at the turn each swaps from the senders' color to the receivers':
//
//     r1 <----+      The upright legs are on the senders' color,
//     r0 <-+--|      and the level ones on its partner.
//          |  |
//          s0 s1
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "languages/link/kind_table.hpp"

namespace weft::linking {

/// One copy of a terminal on the fabric.
struct PlacedTerminal {
  const TerminalMark* mark = nullptr;
  std::vector<Coord> pes;  ///< By rising x or y, as they lay before any mirroring.
};

/// What the walk over a layout finds, besides the kinds of its tiles.
struct Landmarks {
  std::vector<NamedRegion> regions;
  std::vector<PlacedTerminal> terminals;
};

class TransportRouter {
 public:
  /// The router holds the routes that it paints, so it must outlive the last use of `kinds`.
  /// Throws Error for a terminal that has not as many PEs as it declares.
  TransportRouter(const Layout& layout, const Landmarks& landmarks, KindTable& kinds,
                  Grid<std::uint32_t>& kind_of);

  /// Throws Error.
  void route(const TransportMark& transport);

 private:
  /// One end of one path.
  struct End {
    Coord pe;
    const TerminalMark* terminal = nullptr;
    std::optional<Axis> line;  ///< Along which its terminal lies. None for a PE on its own.
  };

  std::vector<End> ends_of(const std::string& name, const Span& where) const;
  [[noreturn]] void refuse_unknown(const std::string& name, const Span& where) const;
  void check_colors(const End& from, const End& to, const Span& where) const;
  void paint_path(const End& from, const End& to, const Span& where);
  void paint(Coord pe, ColorId color, const Rule& rule, const Span& where);

  const Layout& layout_;
  const Landmarks& landmarks_;
  KindTable& kinds_;
  Grid<std::uint32_t>& kind_of_;
  std::map<Rule, RoutePattern> patterns_;
  Interner<RouteMark> marks_;
  /// What a kind becomes under one of those marks.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> outcomes_;
  WorkMeter steps_{max_placement_steps, "steps to route its transports"};
};

}  // namespace weft::linking
