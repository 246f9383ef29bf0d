#include "viewer/replay/router_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "analysis/live_tile.hpp"
#include "analysis/wording.hpp"
#include "fabric/router/filter.hpp"

namespace weft::replay {
namespace {

std::string letters_of(PortSet ports) {
  std::string letters;
  for (const Port port : all_ports) {
    if (ports.has(port)) letters += letter(port);
  }
  return letters;
}

std::vector<RouteView> changed_routes(const Image& image, const TileKind& painted,
                                      const TileState& state) {
  std::vector<RouteView> routes;
  if (state.routes.empty() && state.torn_down == 0) return routes;
  const TileKind kind = analysis::as_it_stands(painted, state);
  for (const Route& route : kind.routes) {
    const bool torn_down = has_color(state.torn_down, route.color);
    if (torn_down || std::ranges::count(state.routes, route.color, &RouteState::color) > 0)
      routes.push_back(
          {analysis::color_label(image, route.color), route, route_text(image, route), torn_down});
  }
  return routes;
}

// Each of these follows the name of a color or a socket.

std::string doing(const FilterView& filter) {
  return fmt::format("has kept {} and dropped {}, and will {} the next", grouped(filter.state.kept),
                     grouped(filter.state.dropped), filter.keeps_next ? "keep" : "drop");
}

std::string doing(const PacketView& packet) {
  const PacketState& state = packet.state;
  const PacketHeader header{state.header};
  return fmt::format("to PE {} holds [{}>{}] for {} more of its {}",
                     to_string(header.destination()), letter(state.from), letter(state.to),
                     int{state.left}, counted(header.length(), "word"));
}

std::string doing(const SocketView& socket) {
  if (socket.input == socket.output) return fmt::format("receives and sends on `{}`", socket.input);
  std::vector<std::string> uses;
  if (!socket.input.empty()) uses.push_back(fmt::format("receives on `{}`", socket.input));
  if (!socket.output.empty()) uses.push_back(fmt::format("sends on `{}`", socket.output));
  return fmt::format("{}", fmt::join(uses, " and "));
}

}  // namespace

RouterView view_router(const Image& image, Coord pe, const TileState& state) {
  const TileKind& kind = image.kind_at(pe);
  const auto label = [&](Color color) { return analysis::color_label(image, color); };
  RouterView view{.routes = changed_routes(image, kind, state), .by_compass = image.by_compass};
  for (std::size_t i = 0; i < state.filters.size(); ++i) {
    const auto& [color, counter] = kind.filters[i];
    view.filters.push_back(
        {label(color), state.filters[i], fabric::keeps(counter, state.filters[i], {})});
  }
  for (const PacketState& packet : state.packets)
    view.packets.push_back({label(packet.color), packet});
  for (std::size_t i = 0; i < state.sockets.size(); ++i) {
    const Socket& socket = image.kernel_at(pe)->sockets[i];
    if (!socket.input && !socket.output) continue;
    view.sockets.push_back({socket.name, socket.input ? label(state.sockets[i].input) : "",
                            socket.output ? label(state.sockets[i].output) : ""});
  }
  return view;
}

bool have_same_router(const TileState& one, const TileState& other) {
  const auto router = [](const TileState& state) {
    return std::tie(state.torn_down, state.routes, state.filters, state.packets, state.sockets);
  };
  return router(one) == router(other);
}

std::string name_of_color(const std::string& label, bool by_compass) {
  return by_compass ? "color " + label : fmt::format("`{}`", label);
}

std::vector<std::string> sentences(const RouterView& router) {
  std::vector<std::string> lines;
  for (const auto& [color, route, text, torn_down] : router.routes) {
    lines.push_back(fmt::format("route {}{} is {} {}", router.by_compass ? "of " : "",
                                name_of_color(color, router.by_compass),
                                torn_down ? "torn down, and was" : "now", text));
  }
  for (const FilterView& filter : router.filters)
    lines.push_back(fmt::format("filter on {} {}", name_of_color(filter.color, router.by_compass),
                                doing(filter)));
  for (const PacketView& packet : router.packets)
    lines.push_back(fmt::format("packet on `{}` {}", packet.color, doing(packet)));
  for (const SocketView& socket : router.sockets)
    lines.push_back(fmt::format("socket `{}` {}", socket.name, doing(socket)));
  return lines;
}

void to_json(Json& json, const RouteView& view) {
  const auto rule_json = [](const Rule& rule) {
    Json position{{"inputs", letters_of(rule.inputs)}, {"outputs", letters_of(rule.outputs)}};
    if (rule.swap) position["swap"] = true;
    return position;
  };
  json = {{"color", view.color},
          {"text", view.text},
          {"positions", list_of(view.route.positions, rule_json)},
          {"torn_down", view.torn_down}};
}

void to_json(Json& json, const FilterView& view) {
  json = {{"color", view.color},
          {"kept", view.state.kept},
          {"dropped", view.state.dropped},
          {"doing", doing(view)}};
}

void to_json(Json& json, const PacketView& view) {
  const PacketHeader header{view.state.header};
  json = {{"color", view.color},
          {"x", header.destination().x},
          {"y", header.destination().y},
          {"from", std::string(1, letter(view.state.from))},
          {"to", std::string(1, letter(view.state.to))},
          {"words", header.length()},
          {"left", view.state.left},
          {"doing", doing(view)}};
}

void to_json(Json& json, const SocketView& view) {
  json = {{"name", view.name}, {"doing", doing(view)}};
  if (!view.input.empty()) json["input"] = view.input;
  if (!view.output.empty()) json["output"] = view.output;
}

}  // namespace weft::replay
