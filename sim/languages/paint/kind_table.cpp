#include "languages/paint/kind_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft::linker {
namespace {

bool same_route(const Route& a, const Route& b) {
  return a.positions == b.positions && a.start == b.start && a.ring == b.ring && a.pop == b.pop;
}

}  // namespace

std::size_t KindTable::Recipe::hash() const {
  std::size_t hash = hash_of(code);
  for (const auto& [paint, flips, edges] : strokes)
    hash = hash_of(hash, paint, flips.horizontal, flips.vertical, edges.bits);
  return hash;
}

KindTable::KindTable(const Layout& layout, const ColorNumbers& colors, const BoundKernels& bound,
                     const std::vector<Kernel>& kernels)
    : layout_(layout), colors_(colors), bound_(bound), kernels_(kernels) {
  recipes_.intern({});
}

std::uint32_t KindTable::after(std::uint32_t kind, std::span<const Mark> marks, const Site& site) {
  Recipe recipe = recipes_[kind];
  for (const Mark mark : marks) {
    if (mark.kind == Mark::Kind::paint) add_paint(recipe, mark.index, site);
    if (mark.kind == Mark::Kind::code) add_code(recipe, mark.index, site.pe);
  }
  return recipes_.intern(recipe);
}

std::vector<TileKind> KindTable::finish(Grid<std::uint32_t>& kind_of) const {
  std::vector<TileKind> kinds(1);
  std::vector<std::uint32_t> renumbered(recipes_.size());
  for (std::uint32_t& kind : kind_of.cells) {
    if (kind != 0 && renumbered[kind] == 0) {
      renumbered[kind] = static_cast<std::uint32_t>(kinds.size());
      kinds.push_back(build(recipes_[kind]));
    }
    kind = renumbered[kind];
  }
  return kinds;
}

Color KindTable::color_of(const Stroke& stroke) const {
  return colors_.of.at(layout_.paints[stroke.paint].color);
}

Route KindTable::route_of(const Stroke& stroke) const {
  const PaintMark& paint = layout_.paints[stroke.paint];
  Route route = paint.route->on_pe(stroke.flips, stroke.edges);
  route.color = color_of(stroke);
  route.span = paint.call->span;
  return route;
}

void KindTable::add_paint(Recipe& recipe, std::uint32_t paint, const Site& site) const {
  // Only the edges that a bar names tell one tile from another.
  const PortSet barred = layout_.paints[paint].route->barred_links(site.flips);
  const Stroke stroke{
      paint, site.flips, {static_cast<std::uint8_t>(site.edges.bits & barred.bits)}};
  const Color color = color_of(stroke);
  const auto at = std::ranges::lower_bound(recipe.strokes, color, {},
                                           [&](const Stroke& other) { return color_of(other); });
  if (at == recipe.strokes.end() || color_of(*at) != color) {
    recipe.strokes.insert(at, stroke);
    return;
  }
  const Route first = route_of(*at);
  const Route second = route_of(stroke);
  if (same_route(first, second)) return;
  throw Error{
      error(Code{"route-conflict"}, second.span,
            fmt::format("second route for color `{}` on PE {}: {}", colors_.names[number(color)],
                        to_string(site.pe), to_string(second)))
          .with_note(fmt::format("the first, {}, was painted here", to_string(first)), first.span)};
}

void KindTable::add_code(Recipe& recipe, std::uint32_t code, Coord pe) const {
  if (!recipe.code) recipe.code = code;
  const BoundKernel& first = bound_.at(*recipe.code);
  const BoundKernel& second = bound_.at(code);
  if (first.kernel == second.kernel && first.socket_colors == second.socket_colors) return;
  const std::string& first_file = kernels_[first.kernel].source->name;
  const std::string& second_file = kernels_[second.kernel].source->name;
  throw Error{
      error(Code{"kernel-conflict"}, second.span,
            fmt::format("second kernel on PE {}: {}{}", to_string(pe), second_file,
                        first_file == second_file ? " with other bindings" : ""))
          .with_note(fmt::format("the first, {}, was placed here", first_file), first.span)};
}

TileKind KindTable::build(const Recipe& recipe) const {
  TileKind kind;
  for (const Stroke& stroke : recipe.strokes) kind.routes.push_back(route_of(stroke));
  if (recipe.code) {
    const BoundKernel& code = bound_.at(*recipe.code);
    kind.kernel = code.kernel;
    kind.socket_colors = code.socket_colors;
    kind.code_span = code.span;
  }
  return kind;
}

}  // namespace weft::linker
