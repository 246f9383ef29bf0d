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

}  // namespace weft
