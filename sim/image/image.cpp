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

std::string to_string(const Route& route) {
  std::string text = "[";
  for (int position = 0; const Rule& rule : route.positions) {
    if (position > 0) text += " ; ";
    text += letters(rule.inputs) + (rule.swap ? 'X' : '>') + letters(rule.outputs);
    if (position == route.start && position > 0) text += '*';
    ++position;
  }
  if (route.pop != PopMode::never || route.ring) text += " ;";
  if (route.pop != PopMode::never)
    text.append(" pop=").append(pop_mode_names.at(static_cast<std::size_t>(route.pop)));
  if (route.ring) text += " ring";
  return text + "]";
}

}  // namespace weft
