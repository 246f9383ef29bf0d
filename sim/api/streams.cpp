#include "api/streams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "image/route_graph.hpp"

namespace weft {
namespace {

constexpr std::size_t ports_listed = 6;

std::optional<int> to_integer(std::string_view text) {
  int value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, problem] = std::from_chars(text.data(), last, value);
  if (problem != std::errc{} || end != last) return std::nullopt;
  return value;
}

/// A `let` in a function that is called twice gives two colors one name.
std::vector<Color> colors_called(const Image& image, std::string_view name) {
  std::vector<Color> colors;
  for (int color = 0; const std::string& known : image.color_names) {
    if (!known.empty() && (known == name || to_integer(name) == color)) {
      colors.push_back(static_cast<Color>(color));
    }
    ++color;
  }
  if (colors.empty()) {
    fail(Code{"unknown-color"}, {}, "the layout has no color `{}`{}", name,
         did_you_mean(name, image.color_names));
  }
  return colors;
}

Coord parse_place(std::string_view port, std::string_view place) {
  const std::size_t comma = place.find(',');
  const std::optional<int> x = to_integer(place.substr(0, comma));
  const std::optional<int> y =
      comma == std::string_view::npos ? std::nullopt : to_integer(place.substr(comma + 1));
  if (x && y) return {*x, *y};
  fail(Code{"stream-port"}, {}, "`{}` is neither COLOR nor COLOR@X,Y", port);
}

std::string list(std::string_view color, const std::vector<OpenPort>& ports) {
  std::string text;
  for (std::size_t index = 0; index < std::min(ports.size(), ports_listed); ++index) {
    const OpenPort& open = ports[index];
    text += fmt::format("{}{}@{},{} (port {})", index > 0 ? ", " : "", color, open.pe.x, open.pe.y,
                        letter(open.port));
  }
  if (ports.size() > ports_listed) text += fmt::format(" and {} more", ports.size() - ports_listed);
  return text;
}

}  // namespace

StreamPort find_stream_port(const Image& image, std::string_view port, StreamWay way) {
  const std::size_t at = port.find('@');
  const std::string_view name = port.substr(0, at);
  std::vector<OpenPort> open;
  for (const Color color : colors_called(image, name)) {
    const auto found =
        way == StreamWay::in ? open_inputs(image, color) : open_outputs(image, color);
    open.insert(open.end(), found.begin(), found.end());
  }
  const std::string_view verb = way == StreamWay::in ? "enter" : "leave";
  if (open.empty()) {
    fail(Code{"stream-port"}, {},
         "nothing can {} the fabric on color `{}`: none of its routes {} the outside", verb, name,
         way == StreamWay::in ? "accepts from" : "leads to");
  }

  std::vector<OpenPort> chosen = open;
  if (at != std::string_view::npos) {
    const Coord pe = parse_place(port, port.substr(at + 1));
    std::erase_if(chosen, [&](const OpenPort& link) { return link.pe != pe; });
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
