#include "languages/link/kind_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft::linking {

std::uint64_t KindTable::KindKey::hash() const {
  std::uint64_t hash = hash_of(code);
  for (const auto& [mark, flips, edges] : routes)
    hash = hash_of(hash, mark, flips.horizontal, flips.vertical, edges.bits);
  return hash;
}

KindTable::KindTable(const Layout& layout, const ColorNumbers& colors, const CompiledCode& code)
    : layout_(layout), colors_(colors), code_(code) {
  keys_.intern({});
}

std::uint32_t KindTable::after(std::uint32_t kind, std::span<const Mark> marks, const Site& site) {
  KindKey key = keys_[kind];
  for (const Mark mark : marks) {
    if (mark.kind == Mark::Kind::route) add_route(key, mark.index, site);
    if (mark.kind == Mark::Kind::code) add_code(key, mark.index, site.pe);
  }
  return keys_.intern(key);
}

std::vector<TileKind> KindTable::finish(Grid<std::uint32_t>& kind_of) const {
  std::vector<TileKind> kinds(1);
  std::vector<std::uint32_t> renumbered(keys_.size());
  for (std::uint32_t& kind : kind_of.cells) {
    if (kind != 0 && renumbered[kind] == 0) {
      renumbered[kind] = static_cast<std::uint32_t>(kinds.size());
      kinds.push_back(build(keys_[kind]));
    }
    kind = renumbered[kind];
  }
  return kinds;
}

Color KindTable::color_of(const AppliedRoute& applied) const {
  return colors_.of.at(layout_.routes[applied.mark].color);
}

Route KindTable::route_of(const AppliedRoute& applied) const {
  const RouteMark& mark = layout_.routes[applied.mark];
  Route route = mark.route->on_pe(applied.flips, applied.edges);
  route.color = color_of(applied);
  route.span = *mark.span;
  return route;
}

void KindTable::add_route(KindKey& key, std::uint32_t mark, const Site& site) const {
  // Only the edges that a bar names tell one tile from another.
  const PortSet barred = layout_.routes[mark].route->barred_links(site.flips);
  const AppliedRoute applied{
      mark, site.flips, {static_cast<std::uint8_t>(site.edges.bits & barred.bits)}};
  const Color color = color_of(applied);
  const auto at = std::ranges::lower_bound(
      key.routes, color, {}, [&](const AppliedRoute& other) { return color_of(other); });
  if (at == key.routes.end() || color_of(*at) != color) {
    key.routes.insert(at, applied);
    return;
  }
  const Route first = route_of(*at);
  const Route second = route_of(applied);
  // A route's text says all that it does, and nothing of where it was written.
  if (to_string(first) == to_string(second)) return;
  throw Error{
      error(Code{"route-conflict"}, second.span, "second route for color `{}` on PE {}: {}",
            colors_.names[number(color)], to_string(site.pe), to_string(second))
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

TileKind KindTable::build(const KindKey& key) const {
  TileKind kind;
  for (const AppliedRoute& applied : key.routes) kind.routes.push_back(route_of(applied));
  if (key.code) {
    const BoundKernel& code = code_.of_mark.at(*key.code);
    kind.kernel = code.kernel;
    for (const ColorId color : code.socket_colors)
      kind.socket_colors.push_back(colors_.of.at(color));
    kind.code_span = code.span;
    for (const auto& [socket, counter] : code_.kernels[code.kernel].filters)
      kind.filters.push_back({kind.socket_colors[socket], counter});
  }
  return kind;
}

}  // namespace weft::linking
