#include "fabric/plan/planner.hpp"

#include <set>

#include "fabric/host_streams.hpp"
#include "image/route_graph.hpp"

namespace weft::fabric {

Planner::Planner(const Image& image, const Setup& setup) : image_(image), setup_(setup) {
  for (const TileKind& kind : image.kinds) {
    LinkColors& sent = sent_by_kind_.emplace_back();
    for (const Port port : link_ports) {
      sent[number(port)] = kind.free_colors();
      for (const Route& route : kind.routes) {
        if (emits(kind, port, route.color)) sent[number(port)] |= color_bit(route.color);
      }
    }
    if (kind.kernel >= 0)
      sent[number(HostStreams::out_port)] &= ~image.kernels[kind.kernel].host.streams_out;
  }
  const auto feed = [&](const StreamPort& edge) {
    fed_[edge.pe][number(edge.port)] |= color_bit(edge.color);
  };
  for (const InputStream& stream : setup.inputs) feed(stream.at);
  for (const StreamPort& stream : setup.outputs) fed_.try_emplace(stream.pe);
  for (const Cable& cable : setup.cables) {
    feed(cable.to);
    fed_.try_emplace(cable.from.pe);
  }
}

const Floorplan* Planner::floorplan_at(Coord at) {
  if (!image_.kind_of.contains(at)) return nullptr;
  const auto fed = fed_.find(at);
  LinkColors arriving = fed == fed_.end() ? LinkColors{} : fed->second;
  if (const Kernel* kernel = image_.kernel_at(at))
    arriving[number(HostStreams::in_port)] |= kernel->host.streams_in;
  for (const Port port : link_ports) {
    const Coord sender = image_.beyond(at, port);
    if (!image_.kind_of.contains(sender)) continue;
    arriving[number(port)] |= sent_by_kind_[image_.kind_of[sender]][number(opposite(port))];
  }
  const auto [entry, is_new] = floorplans_.try_emplace({image_.kind_of[at], arriving});
  if (is_new) entry->second = draw_floorplan(image_.kind_at(at), arriving);
  return &entry->second;
}

const DecodedKernel* Planner::code_of(const TileKind& kind) {
  if (kind.kernel < 0) return nullptr;
  const Kernel& kernel = image_.kernels[kind.kernel];
  std::set<Color> read;
  bool shares_inputs = false;
  for (std::size_t i = 0; i < kernel.sockets.size(); ++i) {
    shares_inputs |= kernel.sockets[i].input && !read.insert(kind.socket_colors[i]).second;
  }
  const auto [entry, is_new] = codes_.try_emplace({kind.kernel, shares_inputs});
  if (is_new) entry->second = decode(kernel, image_.machine, shares_inputs, setup_.fast_paths);
  return &entry->second;
}

const Plan& Planner::plan_at(const Site& site) {
  const auto place = fed_.contains(site.at) ? std::optional(site.at) : std::nullopt;
  const auto [entry, is_new] = plans_.try_emplace({site.floors, place});
  if (is_new) {
    entry->second = wire(site);
    entry->second.first_tally = tallies_.first_of_kind[image_.kind_of[site.at]];
  }
  return entry->second;
}

}  // namespace weft::fabric
