#include "api/streams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "analysis/wording.hpp"
#include "base/text/strings.hpp"
#include "image/route_graph.hpp"

namespace weft {
namespace {

constexpr std::size_t ports_listed = 6;

std::vector<Color> find_colors(const Image& image, std::string_view name) {
  std::vector<Color> colors = analysis::colors_called(image, name);
  if (colors.empty()) {
    fail(Code{"unknown-color"}, {}, "the layout has no color `{}`{}", name,
         did_you_mean(name, image.color_names));
  }
  return colors;
}

/// What follows the `@` of a port.
struct PortPlace {
  Coord pe;
  std::optional<Port> side;
};

PortPlace parse_place(std::string_view port, std::string_view place) {
  std::optional<Port> side;
  for (const Port link : link_ports) {
    if (!side && place.ends_with(std::string{',', letter(link)})) side = link;
  }
  if (side) place.remove_suffix(2);
  const std::size_t comma = place.find(',');
  const std::optional<int> x = to_integer(place.substr(0, comma));
  const std::optional<int> y =
      comma == std::string_view::npos ? std::nullopt : to_integer(place.substr(comma + 1));
  if (x && y) return {{*x, *y}, side};
  fail(Code{"stream-port"}, {}, "`{}` is none of COLOR, COLOR@X,Y and COLOR@X,Y,SIDE", port);
}

/// A kernel that rewrites the color's route may use any link of its PE that is open.
std::vector<OpenPort> rewritable_ports(const Image& image, Color color, Coord pe) {
  std::vector<OpenPort> ports;
  if (!image.kind_of.contains(pe) || !has_color(image.kind_at(pe).rewrites.routes, color))
    return ports;
  for (const Port link : link_ports) {
    if (is_open(image, pe, link)) ports.push_back({pe, link, color});
  }
  return ports;
}

std::string list(std::string_view color, const std::vector<OpenPort>& ports) {
  std::string text;
  for (std::size_t index = 0; index < std::min(ports.size(), ports_listed); ++index) {
    const OpenPort& open = ports[index];
    text += fmt::format("{}{}@{},{},{}", index > 0 ? ", " : "", color, open.pe.x, open.pe.y,
                        letter(open.port));
  }
  if (ports.size() > ports_listed) text += fmt::format(" and {} more", ports.size() - ports_listed);
  return text;
}

}  // namespace

StreamPort find_stream_port(const Image& image, std::string_view port, StreamWay way) {
  const std::size_t at = port.find('@');
  const std::string_view name = port.substr(0, at);
  const std::vector<Color> colors = find_colors(image, name);
  std::vector<OpenPort> open;
  for (const Color color : colors) {
    const auto found =
        way == StreamWay::in ? open_inputs(image, color) : open_outputs(image, color);
    open.insert(open.end(), found.begin(), found.end());
  }
  std::vector<OpenPort> chosen = open;
  if (at != std::string_view::npos) {
    const PortPlace place = parse_place(port, port.substr(at + 1));
    const auto is_elsewhere = [&](const OpenPort& link) {
      return link.pe != place.pe || link.port != place.side.value_or(link.port);
    };
    std::erase_if(chosen, is_elsewhere);
    if (chosen.empty()) {
      chosen = rewritable_ports(image, colors.front(), place.pe);
      open.insert(open.end(), chosen.begin(), chosen.end());
      std::erase_if(chosen, is_elsewhere);
    }
  }
  const std::string_view verb = way == StreamWay::in ? "enter" : "leave";
  if (open.empty()) {
    Diagnostic closed =
        error(Code{"stream-port"}, {},
              "wavelets cannot {} on color `{}`: none of its painted routes {} the outside", verb,
              name, way == StreamWay::in ? "accepts from" : "leads to");
    const FabricSpec& fabric = image.machine.fabric;
    if (fabric.wrap_x != 0)
      closed.notes.push_back(
          {"`fabric.wrap_x` joins the left and right edges, so neither is outside"});
    if (fabric.wrap_y != 0)
      closed.notes.push_back(
          {"`fabric.wrap_y` joins the bottom and the top, so neither is outside"});
    throw Error(std::move(closed));
  }
  if (chosen.size() != 1) {
    fail(Code{"stream-port"}, {},
         "`{}` names {} at which to {} the fabric; the color is open at {}", port,
         chosen.empty() ? "no port" : "more than one port", verb, list(name, open));
  }
  return {chosen[0].pe, chosen[0].port, chosen[0].color};
}

void drop_answered_warnings(std::vector<Diagnostic>& diagnostics, const Image& image, Color color) {
  const auto is_painted_at = [&](const Span& place) {
    return std::ranges::any_of(image.kinds, [&](const TileKind& kind) {
      const Route* route = kind.route(color);
      return route != nullptr && route->span.file == place.file &&
             route->span.offset == place.offset;
    });
  };
  std::erase_if(diagnostics, [&](const Diagnostic& said) {
    return said.code == "route-open" && is_painted_at(said.span);
  });
}

}  // namespace weft
