#include "languages/link/transports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/pe_names.hpp"

namespace weft::linking {
namespace {

bool covers(const NamedRegion& region, Coord pe) {
  return std::ranges::any_of(region.rects, [&](const Rect& rect) { return rect.contains(pe); });
}

/// The axis along which two PEs or more lie, if there is one.
std::optional<Axis> line_of(const std::vector<Coord>& pes) {
  const auto all_share = [&](int Coord::*part) {
    return pes.size() > 1 && std::ranges::count(pes, pes.front().*part, part) == std::ssize(pes);
  };
  if (all_share(&Coord::y)) return Axis::x;
  if (all_share(&Coord::x)) return Axis::y;
  return std::nullopt;
}

Port toward(Coord from, Coord to) {
  if (from.x != to.x) return to.x < from.x ? Port::left : Port::right;
  if (from.y != to.y) return to.y < from.y ? Port::down : Port::up;
  return Port::core;
}

}  // namespace

TransportRouter::TransportRouter(const Layout& layout, const Landmarks& landmarks, KindTable& kinds,
                                 Grid<std::uint32_t>& kind_of)
    : layout_(layout), landmarks_(landmarks), kinds_(kinds), kind_of_(kind_of) {
  for (const auto& [mark, pes] : landmarks.terminals) {
    if (std::ssize(pes) == mark->count) continue;
    fail(Code{"bad-terminal"}, *mark->span, "terminal `{}` has {}, but its lists say {}",
         *mark->name, counted(std::ssize(pes), "PE"), mark->count);
  }
}

void TransportRouter::route(const TransportMark& transport) {
  const Span& where = *transport.span;
  const std::vector<End> senders = ends_of(*transport.from, where);
  const std::vector<End> receivers = ends_of(*transport.to, where);
  if (senders.size() != receivers.size()) {
    fail(Code{"bad-transport"}, where,
         "`{}` has {} and `{}` has {}, so they cannot be joined one to one", *transport.from,
         counted(std::ssize(senders), "PE"), *transport.to, receivers.size());
  }
  for (std::size_t k = 0; k < senders.size(); ++k) {
    check_colors(senders[k], receivers[k], where);
    try {
      paint_path(senders[k], receivers[k], where);
    } catch (const Error& failure) {
      throw Error{Diagnostic{failure.diagnostics().front()}.with_note(fmt::format(
          "the path from PE {} to PE {} turns only once, and needs its colors to itself",
          to_string(senders[k].pe), to_string(receivers[k].pe)))};
    }
  }
}

std::vector<TransportRouter::End> TransportRouter::ends_of(const std::string& name,
                                                           const Span& where) const {
  std::vector<End> ends;
  std::vector<Coord> all;
  std::set<Coord> seen;
  for (const NamedRegion& region : landmarks_.regions) {
    if (!name.starts_with(region.name + '.')) continue;
    const std::string terminal = name.substr(region.name.size() + 1);
    for (const auto& [mark, pes] : landmarks_.terminals) {
      if (*mark->name != terminal) continue;
      const std::optional<Axis> line = line_of(pes);
      for (const Coord pe : pes) {
        if (!covers(region, pe) || !seen.insert(pe).second) continue;
        if (!line && pes.size() > 1) {
          fail(Code{"bad-terminal"}, *mark->span,
               "a transport needs a terminal in one row or one column, and `{}` is on {}", name,
               name_pes(pes));
        }
        ends.push_back({pe, mark, line});
        all.push_back(pe);
      }
    }
  }
  if (ends.empty()) refuse_unknown(name, where);
  // Copies of a terminal of one PE may make a line together.
  const std::optional<Axis> common = line_of(all);
  for (End& end : ends) end.line = end.line ? end.line : common;
  return ends;
}

void TransportRouter::refuse_unknown(const std::string& name, const Span& where) const {
  std::set<std::string> known;
  for (const auto& [mark, pes] : landmarks_.terminals) {
    for (const NamedRegion& region : landmarks_.regions) {
      if (covers(region, pes.front())) known.insert(region.name + '.' + *mark->name);
    }
  }
  throw Error{
      error(Code{"bad-transport"}, where, "the layout has no terminal `{}`{}", name,
            did_you_mean(name, std::vector(known.begin(), known.end())))
          .with_note("write `'region.terminal`, for PEs that have both that `name` and that "
                     "`terminal` and are part of the last statement")};
}

void TransportRouter::check_colors(const End& from, const End& to, const Span& where) const {
  const ColorId first = from.terminal->color;
  const ColorId second = to.terminal->color;
  if (first == second || layout_.colors.partner_of(first) == second) return;
  fail(Code{"bad-transport"}, where,
       "this transport swaps {} for {}, so they must be partners; pair them with `colorpair`",
       layout_.colors.describe(first), layout_.colors.describe(second));
}

void TransportRouter::paint_path(const End& from, const End& to, const Span& where) {
  const bool upright_first = from.line ? from.line == Axis::x : to.line == Axis::y;
  const Coord turn = upright_first ? Coord{from.pe.x, to.pe.y} : Coord{to.pe.x, from.pe.y};
  ColorId color = from.terminal->color;
  bool turned = false;
  Port input = Port::core;
  for (Coord pe = from.pe;;) {
    turned = turned || pe == turn;
    const Port output = toward(pe, turned ? to.pe : turn);
    // A sender's own router keeps to the sender's color, which completes its half route.
    const bool may_swap = turned && (input != Port::core || output == Port::core);
    Rule rule{.swap = may_swap && std::exchange(color, to.terminal->color) != to.terminal->color};
    rule.inputs.add(input);
    rule.outputs.add(output);
    paint(pe, color, rule, where);
    if (output == Port::core) return;
    pe = neighbor(pe, output);
    input = opposite(output);
  }
}

void TransportRouter::paint(Coord pe, ColorId color, const Rule& rule, const Span& where) {
  constexpr std::int64_t steps_per_hop = 16;
  steps_.spend(steps_per_hop, where);
  RoutePattern& pattern = patterns_[rule];
  if (pattern.positions.empty()) pattern.positions.push_back({rule});
  const std::uint32_t mark = marks_.intern({&where, color, &pattern});
  const auto [outcome, is_new] = outcomes_.try_emplace({kind_of_[pe], mark});
  if (is_new) outcome->second = kinds_.after(kind_of_[pe], marks_[mark], pe);
  kind_of_[pe] = outcome->second;
}

}  // namespace weft::linking
