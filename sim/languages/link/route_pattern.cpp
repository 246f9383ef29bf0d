#include "languages/link/route_pattern.hpp"

#include <algorithm>

namespace weft::linking {
namespace {

PortSet mirrored(PortSet ports, Flips flips) {
  PortSet result;
  for (const Port port : all_ports) {
    const bool sideways = port == Port::left || port == Port::right;
    const bool turns = port != Port::core && (sideways ? flips.horizontal : flips.vertical);
    if (ports.has(port)) result.add(turns ? opposite(port) : port);
  }
  return result;
}

PortSet after_bar(PortSet ports, PortSet bar, Flips flips, PortSet edges) {
  const auto dropped = mirrored(bar, flips).bits & edges.bits;
  return {static_cast<std::uint8_t>(mirrored(ports, flips).bits & ~dropped)};
}

}  // namespace

PortSet RoutePattern::barred_links(Flips flips) const {
  PortSet links;
  for (const Position& position : positions)
    links.bits |= position.input_bar.bits | position.output_bar.bits;
  return mirrored(links, flips);
}

bool RoutePattern::has_swap() const {
  return std::ranges::any_of(positions,
                             [](const Position& position) { return position.rule.swap; });
}

Route RoutePattern::on_pe(Flips flips, PortSet edges) const {
  Route route{.start = start, .ring = ring, .pop = pop, .combine = combine};
  for (const auto& [rule, input_bar, output_bar] : positions) {
    route.positions.push_back({after_bar(rule.inputs, input_bar, flips, edges),
                               after_bar(rule.outputs, output_bar, flips, edges), rule.swap});
  }
  return route;
}

}  // namespace weft::linking
