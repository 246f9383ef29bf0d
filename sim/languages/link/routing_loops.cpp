// A wavelet's way depends only on the router that it is in, the link that it came by and its color.
// A swap changes the color only to its partner, so each couple of colors is searched on its own.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/pe_names.hpp"
#include "languages/link/linker.hpp"

namespace weft::linking {
namespace {

/// A link of a router, and the even or the odd color of a couple.
using Lane = int;
using LaneSet = std::uint8_t;
constexpr int lanes = 8;

constexpr Lane lane(Port link, int color) { return number(link) * 2 + color % 2; }
constexpr Port link_of(Lane of) { return static_cast<Port>(of / 2); }
constexpr LaneSet bit(Lane of) { return static_cast<LaneSet>(1U << of); }

/// For each lane into a router, the lanes by which its wavelets enter the next routers.
using Turns = std::array<LaneSet, lanes>;

Turns turns_of(const Rule& rule, int color) {
  Turns turns{};
  for (const Port in : link_ports) {
    for (const Port out : link_ports) {
      if (rule.inputs.has(in) && rule.outputs.has(out))
        turns[lane(in, rule.swap ? color ^ 1 : color)] |= bit(lane(opposite(out), color));
    }
  }
  return turns;
}

/// Only the turns that every switch position makes: a switch may open the others' circle in time.
/// So may a kernel that rewrites the route.
Turns certain_turns(const TileKind& kind, int couple) {
  Turns turns{};
  for (const Route& route : kind.routes) {
    const int color = number(route.color);
    if (color / 2 != couple || has_color(kind.rewrites.routes, route.color)) continue;
    Turns common = turns_of(route.positions.front(), color);
    for (const Rule& rule : route.positions)
      std::ranges::transform(common, turns_of(rule, color), common.begin(), std::bit_and{});
    std::ranges::transform(turns, common, turns.begin(), std::bit_or{});
  }
  return turns;
}

/// Unless the edges are joined, a loop must somewhere head back the way it came. Most colors never
/// do, and need no search.
bool can_turn_back(const std::vector<Turns>& kinds) {
  Turns reach{};
  for (const Turns& turns : kinds)
    std::ranges::transform(reach, turns, reach.begin(), std::bit_or{});
  for (Lane via = 0; via < lanes; ++via) {
    for (LaneSet& from : reach) {
      if ((from & bit(via)) != 0) from |= reach[via];
    }
  }
  for (Lane from = 0; from < lanes; ++from) {
    const Port back = opposite(link_of(from));
    if ((reach[from] & (bit(lane(back, 0)) | bit(lane(back, 1)))) != 0) return true;
  }
  return false;
}

/// Depth first, with a stack of its own, since one route may snake through every PE.
class LoopSearch {
 public:
  LoopSearch(const Image& image, int couple, const std::vector<Turns>& turns)
      : image_(image),
        couple_(couple),
        turns_(turns),
        seen_(image.kind_of.width, image.kind_of.height),
        on_path_(seen_) {}

  void run() {
    for_each_coord(seen_, [&](Coord pe) {
      for (Lane start = 0; start < lanes; ++start) {
        enter(pe, start);
        while (!path_.empty()) step();
      }
    });
  }

 private:
  struct Hop {
    Coord pe;
    Lane lane = 0;
    LaneSet untried = 0;
  };

  void enter(Coord pe, Lane by) {
    const LaneSet onward = turns_[image_.kind_of[pe]][by];
    if (onward == 0) return;
    if ((on_path_[pe] & bit(by)) != 0) refuse(pe, by);
    if ((seen_[pe] & bit(by)) != 0) return;
    seen_[pe] |= bit(by);
    on_path_[pe] |= bit(by);
    path_.push_back({pe, by, onward});
  }

  void step() {
    Hop& hop = path_.back();
    if (hop.untried == 0) {
      on_path_[hop.pe] ^= bit(hop.lane);
      path_.pop_back();
      return;
    }
    const Lane next = std::countr_zero(hop.untried);
    hop.untried ^= bit(next);
    const Coord pe = image_.beyond(hop.pe, opposite(link_of(next)));
    if (seen_.contains(pe)) enter(pe, next);
  }

  [[noreturn]] void refuse(Coord pe, Lane by) const {
    constexpr std::size_t most_notes = 4;
    const auto first =
        std::ranges::find_if(path_, [&](const Hop& hop) { return hop.pe == pe && hop.lane == by; });
    std::vector<Coord> pes;
    std::vector<const Route*> routes;
    for (auto hop = first; hop != path_.end(); ++hop) {
      const Lane leaving = (hop + 1 == path_.end() ? first : hop + 1)->lane;
      const Route* const route =
          image_.kind_at(hop->pe).route(static_cast<Color>(couple_ * 2 + leaving % 2));
      pes.push_back(hop->pe);
      if (routes.size() <= most_notes && std::ranges::count(routes, route) == 0)
        routes.push_back(route);
    }
    Diagnostic problem = error(Code{"routing-loop"}, routes.front()->span,
                               "wavelets on color {0}{1}{0} would circle for ever through {2}",
                               image_.by_compass ? "" : "`",
                               image_.color_names[number(routes.front()->color)], name_pes(pes));
    for (const Route* route : std::span{routes}.subspan(1))
      problem.notes.push_back(
          {fmt::format("the loop goes on by {}", route_text(image_, *route)), route->span});
    throw Error{std::move(problem)};
  }

  const Image& image_;
  int couple_;
  const std::vector<Turns>& turns_;  ///< By kind.
  Grid<LaneSet> seen_;
  Grid<LaneSet> on_path_;
  std::vector<Hop> path_;
};

}  // namespace

void refuse_routing_loops(const Image& image) {
  for (int couple = 0; couple * 2 < image.machine.fabric.colors; ++couple) {
    std::vector<Turns> turns;
    for (const TileKind& kind : image.kinds) turns.push_back(certain_turns(kind, couple));
    const FabricSpec& fabric = image.machine.fabric;
    if (fabric.wrap_x != 0 || fabric.wrap_y != 0 || can_turn_back(turns))
      LoopSearch{image, couple, turns}.run();
  }
}

}  // namespace weft::linking
