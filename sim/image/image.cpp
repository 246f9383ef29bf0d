#include "image/image.hpp"

#include <algorithm>

namespace weft {
namespace {

std::string letters(PortSet ports) {
  std::string text;
  if (ports.has(Port::core)) text += letter(Port::core);
  for (const Port port : link_ports) {
    if (ports.has(port)) text += letter(port);
  }
  return text;
}

std::string compass_names(PortSet ports) {
  std::string text;
  for (const Port port : all_ports) {
    if (ports.has(port)) text.append(text.empty() ? "" : ", ").append(compass_name(port));
  }
  return text.empty() ? "none" : text;
}

}  // namespace

const Route* TileKind::route(Color color) const {
  const auto found = std::ranges::find(routes, color, &Route::color);
  return found == routes.end() ? nullptr : &*found;
}

const Kernel* Image::kernel_at(Coord at) const {
  const int kernel = kind_at(at).kernel;
  return kernel < 0 ? nullptr : &kernels[kernel];
}

Coord Image::wrapped(Coord at) const {
  const auto round = [](int place, int size) { return size == 0 ? place : (place + size) % size; };
  return {machine.fabric.wrap_x != 0 ? round(at.x, kind_of.width) : at.x,
          machine.fabric.wrap_y != 0 ? round(at.y, kind_of.height) : at.y};
}

std::string to_string(const Route& route) {
  std::string text = "[";
  for (int position = 0; const Rule& rule : route.positions) {
    if (position > 0) text += " ; ";
    text += letters(rule.inputs) + (rule.swap ? 'X' : '>') + letters(rule.outputs);
    if (position == route.start && position > 0) text += '*';
    ++position;
  }
  if (route.pop != PopMode::never || route.ring || route.combine) text += " ;";
  if (route.pop != PopMode::never)
    text.append(" pop=").append(pop_mode_names.at(static_cast<std::size_t>(route.pop)));
  if (route.ring) text += " ring";
  if (route.combine)
    text.append(" combine=").append(combine_names.at(static_cast<std::size_t>(*route.combine)));
  return text + "]";
}

std::string route_text(const Image& image, const Route& route) {
  if (!image.by_compass) return to_string(route);
  std::string text = "[";
  for (int position = 0; const Rule& rule : route.positions) {
    if (position > 0) text += "; position " + std::to_string(position) + ": ";
    text += compass_names(rule.inputs) + " → " + compass_names(rule.outputs);
    if (rule.swap) text += ", swapped";
    ++position;
  }
  return text + (route.ring ? "; ring]" : "]");
}

std::string_view compass_name(Port port) {
  constexpr std::array<std::string_view, all_ports.size()> names{"WEST", "EAST", "SOUTH", "NORTH",
                                                                 "RAMP"};
  return names[number(port)];
}

}  // namespace weft
