#include "languages/link/kind_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/packet.hpp"

namespace weft::linking {
namespace {

/// Such as `[C>]` or `[>C]`.
bool is_half(const Route& route) {
  const Rule& rule = route.positions.front();
  return route.positions.size() == 1 && (rule.inputs.empty() || rule.outputs.empty());
}

/// Whether `other` adds nothing to `route`: it is the same, or a half of one of its positions.
bool contains(const Route& route, const Route& other) {
  // The text says all that Paint can say of a route, and nothing of where it was written.
  if (to_string(route) == to_string(other)) return true;
  if (!is_half(other) || (other.pop != PopMode::never && other.pop != route.pop)) return false;
  const Rule& half = other.positions.front();
  return std::ranges::any_of(route.positions, [&](const Rule& rule) {
    return (half.inputs.bits & ~rule.inputs.bits) == 0 &&
           (half.outputs.bits & ~rule.outputs.bits) == 0 &&
           (half.inputs.empty() || half.swap == rule.swap);
  });
}

}  // namespace

std::uint64_t KindTable::KindKey::hash() const {
  std::uint64_t hash = hash_of(code);
  for (const auto& [mark, flips, edges] : routes)
    hash = hash_of(hash, mark, flips.horizontal, flips.vertical, edges.bits);
  for (const PacketMark* mark : packets) hash = hash_of(hash, mark);
  return hash;
}

KindTable::KindTable(const Layout& layout, const ColorNumbers& colors, const CompiledCode& code)
    : layout_(layout), colors_(colors), code_(code) {
  keys_.intern({});
}

std::uint32_t KindTable::after(std::uint32_t kind, std::span<const Mark> marks, const Site& site) {
  KindKey key = keys_[kind];
  for (const Mark mark : marks) {
    if (mark.kind == Mark::Kind::route) add_route(key, layout_.routes[mark.index], site);
    if (mark.kind == Mark::Kind::code) add_code(key, mark.index, site.pe);
    if (mark.kind == Mark::Kind::packets) {
      const PacketMark& packets = layout_.packets[mark.index];
      if (std::ranges::count(key.packets, packets.bank, &PacketMark::bank) == 0)
        key.packets.push_back(&packets);
    }
  }
  return keys_.intern(key);
}

std::uint32_t KindTable::after(std::uint32_t kind, const RouteMark& mark, Coord pe) {
  KindKey key = keys_[kind];
  add_route(key, mark, {pe});
  return keys_.intern(key);
}

std::vector<TileKind> KindTable::finish(Grid<std::uint32_t>& kind_of) const {
  std::vector<TileKind> kinds(1);
  std::vector<std::uint32_t> renumbered(keys_.size());
  for_each_coord(kind_of, [&](Coord pe) {
    std::uint32_t& kind = kind_of[pe];
    if (kind != 0 && renumbered[kind] == 0) {
      renumbered[kind] = static_cast<std::uint32_t>(kinds.size());
      kinds.push_back(build(keys_[kind], pe));
    }
    kind = renumbered[kind];
  });
  return kinds;
}

Color KindTable::color_of(const AppliedRoute& applied) const {
  return colors_.of.at(applied.mark->color);
}

Route KindTable::route_of(const AppliedRoute& applied) const {
  const RouteMark& mark = *applied.mark;
  Route route = mark.route->on_pe(applied.flips, applied.edges);
  route.color = color_of(applied);
  route.span = *mark.span;
  return route;
}

void KindTable::add_route(KindKey& key, const RouteMark& mark, const Site& site) const {
  // Only the edges that a bar names tell one tile from another.
  const PortSet barred = mark.route->barred_links(site.flips);
  const AppliedRoute applied{
      &mark, site.flips, {static_cast<std::uint8_t>(site.edges.bits & barred.bits)}};
  const Color color = color_of(applied);
  auto at = std::ranges::lower_bound(key.routes, color, {},
                                     [&](const AppliedRoute& other) { return color_of(other); });
  while (at != key.routes.end() && color_of(*at) == color) {
    const Route first = route_of(*at);
    const Route second = route_of(applied);
    if (contains(first, second)) return;
    if (contains(second, first)) {
      at = key.routes.erase(at);
    } else if (is_half(first) && is_half(second)) {
      ++at;  // A later route may contain both.
    } else {
      refuse_second(first, second, site.pe);
    }
  }
  key.routes.insert(at, applied);
}

void KindTable::refuse_second(const Route& first, const Route& second, Coord pe) const {
  throw Error{
      error(Code{"route-conflict"}, second.span, "second route for color `{}` on PE {}: {}",
            colors_.names[number(first.color)], to_string(pe), to_string(second))
          .with_note(fmt::format("the first, {}, was painted here", to_string(first)), first.span)};
}

void KindTable::add_code(KindKey& key, std::uint32_t code, Coord pe) const {
  if (!key.code) key.code = code;
  const BoundKernel& first = code_.of_mark.at(*key.code);
  const BoundKernel& second = code_.of_mark.at(code);
  if (first.kernel == second.kernel && first.socket_colors == second.socket_colors) return;
  const std::string& first_file = code_.kernels[first.kernel].source->name;
  const std::string& second_file = code_.kernels[second.kernel].source->name;
  throw Error{
      error(Code{"kernel-conflict"}, second.span, "second kernel on PE {}: {}{}", to_string(pe),
            second_file, first_file == second_file ? " with other bindings" : "")
          .with_note(fmt::format("the first, {}, was placed here", first_file), first.span)};
}

TileKind KindTable::build(const KindKey& key, Coord pe) const {
  TileKind kind;
  for (const AppliedRoute& applied : key.routes) {
    Route route = route_of(applied);
    if (const Route* first = kind.route(route.color)) refuse_second(*first, route, pe);
    kind.routes.push_back(std::move(route));
  }
  for (const PacketMark* mark : key.packets) add_packets(kind, *mark, pe);
  if (key.code) {
    const BoundKernel& code = code_.of_mark.at(*key.code);
    kind.kernel = code.kernel;
    for (const ColorId color : code.socket_colors)
      kind.socket_colors.push_back(colors_.of.at(color));
    kind.code_span = code.span;
    add_filters(kind);
  }
  return kind;
}

void KindTable::add_packets(TileKind& kind, const PacketMark& mark, Coord pe) const {
  const auto first = static_cast<int>(mark.bank) * colors_in_bank;
  for (const Route& route : kind.routes) {
    if (number(route.color) / colors_in_bank != mark.bank) continue;
    throw Error{error(Code{"route-in-bank"}, route.span,
                      "color `{}` cannot have a route on PE {}, where colors {} to {} are kept for "
                      "the packets of bank {}",
                      colors_.names[number(route.color)], to_string(pe), first,
                      first + colors_in_bank - 1, mark.bank)
                    .with_note("the PE is made to forward packets here", *mark.span)};
  }
  kind.packet_colors |= color_bit(static_cast<Color>(first));
  kind.packet_span = *mark.span;
}

void KindTable::add_filters(TileKind& kind) const {
  for (const auto& [socket, counter] : code_.kernels[kind.kernel].filters) {
    const Color color = kind.socket_colors[socket];
    const auto first = std::ranges::find(kind.filters, color, &ColorFilter::color);
    if (first != kind.filters.end()) {
      throw Error{error(Code{"filter-conflict"}, counter.span,
                        "second filter for color `{}`; a router has one for a color",
                        colors_.names[number(color)])
                      .with_note("the first is here", first->counter.span)
                      .with_note("the sockets get their colors here", kind.code_span)};
    }
    kind.filters.push_back({color, counter});
  }
}

}  // namespace weft::linking
