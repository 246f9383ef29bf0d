#include "image/route_graph.hpp"

#include <algorithm>

namespace weft {
namespace {

template <class Test>
void append_rules(std::vector<RuleRef>& rules, const Route* route, Test wanted) {
  if (route == nullptr) return;
  for (int position = 0; position < std::ssize(route->positions); ++position) {
    if (wanted(route->positions[position])) rules.push_back({route, position});
  }
}

template <class Test>
bool has_rule(const Route* route, Test wanted) {
  return route != nullptr && std::ranges::any_of(route->positions, wanted);
}

auto takes(Port port, bool swap) {
  return [=](const Rule& rule) { return rule.swap == swap && rule.inputs.has(port); };
}

auto gives(Port port) {
  return [=](const Rule& rule) { return rule.outputs.has(port); };
}

bool is_painted_to_accept(const TileKind& kind, Port port, Color color) {
  return has_rule(kind.route(color), takes(port, false)) ||
         has_rule(kind.route(partner(color)), takes(port, true));
}

/// `uses(kind, link, on_link)` says whether a tile of that kind uses the link with `on_link`, which
/// is `color` or its partner.
template <class Uses>
std::vector<OpenPort> open_ports(const Image& image, Color color, Uses uses) {
  std::vector<std::vector<OpenPort>> links;  // By kind, with no PE filled in.
  for (const TileKind& kind : image.kinds) {
    links.emplace_back();
    for (const Port link : link_ports) {
      for (const Color on_link : {color, partner(color)}) {
        if (uses(kind, link, on_link)) links.back().push_back({{}, link, on_link});
      }
    }
  }
  std::vector<OpenPort> at_edge;
  std::vector<OpenPort> at_idle_tile;
  for_each_coord(image.kind_of, [&](Coord pe) {
    for (const OpenPort& link : links[image.kind_of[pe]]) {
      if (!is_open(image, pe, link.port)) continue;
      const bool inside = image.kind_of.contains(image.beyond(pe, link.port));
      (inside ? at_idle_tile : at_edge).push_back({pe, link.port, link.color});
    }
  });
  return at_edge.empty() ? at_idle_tile : at_edge;
}

}  // namespace

std::vector<RuleRef> rules_accepting(const TileKind& kind, Port port, Color color) {
  std::vector<RuleRef> rules;
  append_rules(rules, kind.route(color), takes(port, false));
  append_rules(rules, kind.route(partner(color)), takes(port, true));
  return rules;
}

std::vector<RuleRef> rules_emitting(const TileKind& kind, Port port, Color color) {
  std::vector<RuleRef> rules;
  append_rules(rules, kind.route(color), gives(port));
  return rules;
}

bool accepts(const TileKind& kind, Port port, Color color) {
  return has_color(kind.free_colors(), color) || is_painted_to_accept(kind, port, color);
}

bool emits(const TileKind& kind, Port port, Color color) {
  return has_color(kind.free_colors(), color) || has_rule(kind.route(color), gives(port));
}

bool is_open(const Image& image, Coord pe, Port link) {
  const Coord beyond = image.beyond(pe, link);
  return !image.kind_of.contains(beyond) || image.kind_of[beyond] == 0;
}

std::vector<OpenPort> open_inputs(const Image& image, Color color) {
  auto ports = open_ports(image, color, [&](const TileKind& kind, Port link, Color on_link) {
    return has_rule(kind.route(color), takes(link, on_link != color));
  });
  if (!ports.empty()) return ports;
  return open_ports(image, color, [&](const TileKind& kind, Port link, Color on_link) {
    return on_link == color && is_painted_to_accept(kind, link, color);
  });
}

std::vector<OpenPort> open_outputs(const Image& image, Color color) {
  return open_ports(image, color, [&](const TileKind& kind, Port link, Color on_link) {
    return on_link == color && has_rule(kind.route(color), gives(link));
  });
}

}  // namespace weft
