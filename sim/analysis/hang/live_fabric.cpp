#include "analysis/hang/live_fabric.hpp"

#include <algorithm>

#include "fabric/host_streams.hpp"

namespace weft::analysis {
namespace {

template <class Item, class Test>
const Item* first_of(const std::vector<Item>& items, const Test& test) {
  const auto found = std::ranges::find_if(items, test);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

LiveFabric::LiveFabric(const Image& image, const Setup& setup, const Snapshot& snapshot)
    : image_(image), setup_(setup), snapshot_(snapshot), packet_colors_(image.bank_colors) {
  for (const TileKind& kind : image.kinds) packet_colors_ |= kind.packet_colors;
}

const TileKind& LiveFabric::kind_at(Coord pe) const {
  if (state_at(pe).routes.empty()) return image_.kind_at(pe);
  const auto [entry, is_new] = rewritten_.try_emplace({image_.kind_of[pe], snapshot_.state_of[pe]});
  if (is_new) entry->second = as_it_stands(image_.kind_at(pe), state_at(pe));
  return entry->second;
}

int LiveFabric::position(Coord pe, const Route& route) const {
  const std::vector<SwitchState>& switches = state_at(pe).switches;
  const auto found = std::ranges::find(switches, route.color, &SwitchState::color);
  return found == switches.end() ? 0 : found->position;
}

bool LiveFabric::is_fed_by_host(const StreamPort& at) const {
  const Kernel* kernel = image_.kernel_at(at.pe);
  return kernel != nullptr && at.port == fabric::HostStreams::in_port &&
         has_color(kernel->host.streams_in, at.color);
}

DeadEnd::Kind LiveFabric::lack(Coord pe, Color color) const {
  if (is_torn_down(pe, color)) return DeadEnd::Kind::torn_down;
  const TileKind& kind = kind_at(pe);
  if (kind.route(color) != nullptr) return DeadEnd::Kind::no_route;
  if (has_color(packet_colors_ & ~kind.packet_colors, color)) return DeadEnd::Kind::no_mp;
  return has_color(kind.rewrites.routes, color) ? DeadEnd::Kind::unconfigured
                                                : DeadEnd::Kind::no_route;
}

std::optional<int> LiveFabric::reader(Coord pe, Color color) const {
  const TileKind& kind = image_.kind_at(pe);
  std::optional<int> lowest;
  for (int i = 0; i < std::ssize(kind.socket_colors); ++i) {
    const std::vector<Socket>& sockets = image_.kernels[kind.kernel].sockets;
    if (!sockets[i].input || color_of(kind, state_at(pe), i, false) != color) continue;
    if (!lowest || sockets[i].input < sockets[*lowest].input) lowest = i;
  }
  return lowest;
}

bool LiveFabric::lacks_queue(Coord pe, Color color) const {
  return image_.kind_at(pe).rewrites.recolors_inputs() && !reader(pe, color);
}

std::optional<LiveFilter> LiveFabric::filter(Coord pe, Color color) const {
  const std::vector<ColorFilter>& filters = image_.kind_at(pe).filters;
  const auto found = std::ranges::find(filters, color, &ColorFilter::color);
  if (found == filters.end()) return std::nullopt;
  return LiveFilter{found->counter, state_at(pe).filters[found - filters.begin()]};
}

const PacketState* LiveFabric::packet(Coord pe, Color color, Port PacketState::*side,
                                      Port port) const {
  return first_of(state_at(pe).packets, [&](const PacketState& packet) {
    return packet.color == color && packet.*side == port;
  });
}

const BufferState* LiveFabric::waiting(Coord pe, Port port, Color color) const {
  return first_of(state_at(pe).buffers, [&](const BufferState& buffer) {
    return is_in_router(buffer) && buffer.port == port && buffer.color == color;
  });
}

const BufferState* LiveFabric::input_queue(Coord pe, Color color) const {
  return first_of(state_at(pe).buffers, [&](const BufferState& buffer) {
    return buffer.kind == BufferState::Kind::input && buffer.color == color &&
           (buffer.socket < 0 || buffer.socket == reader(pe, color));
  });
}

const BufferState* LiveFabric::notices(Coord pe) const {
  return first_of(state_at(pe).buffers, [](const BufferState& buffer) {
    return buffer.kind == BufferState::Kind::notices;
  });
}

const KernelDeeds& LiveFabric::deeds_of(const Kernel& kernel) const {
  return deeds_.try_emplace(&kernel, kernel, image_.machine).first->second;
}

const Holdup& LiveFabric::holdup(Coord pe, Deed deed) const {
  const auto [entry, is_new] =
      holdups_.try_emplace({image_.kind_of[pe], snapshot_.state_of[pe], deed});
  if (const Kernel* kernel = image_.kernel_at(pe); is_new && kernel != nullptr)
    entry->second = find_holdup(*kernel, deeds_of(*kernel), state_at(pe), deed);
  return entry->second;
}

}  // namespace weft::analysis
