#include "fabric/plan/planner.hpp"

#include <algorithm>

#include "fabric/tile.hpp"
#include "image/route_graph.hpp"

namespace weft::fabric {
namespace {

using Kind = BufferState::Kind;

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// The depth of the queue behind a color: that of the first socket to take one for it.
int queue_depth(const TileKind& kind, const Kernel& kernel, Color color,
                std::optional<QueueId> Socket::*queue, const std::vector<int>& depths) {
  for (std::size_t i = 0; i < kernel.sockets.size(); ++i) {
    const std::optional<QueueId>& id = kernel.sockets[i].*queue;
    if (id && kind.socket_colors[i] == color) return depths[number(*id)];
  }
  return 0;
}

bool is_flipped(const TileKind& kind, const Kernel& kernel, Color color) {
  for (std::size_t i = 0; i < kernel.sockets.size(); ++i) {
    if (kernel.sockets[i].flipped && kind.socket_colors[i] == color) return true;
  }
  return false;
}

/// The queues between a core and its router, outputs first.
std::vector<BufferState> core_queues(const TileKind& kind, const Kernel& kernel,
                                     const MachineSpec& machine, bool shallow) {
  std::vector<BufferState> queues;
  for (const bool output : {true, false}) {
    const std::vector<int>& depths =
        output ? machine.core.output_queues : machine.core.input_queues;
    for (int i = 0; i < max_colors; ++i) {
      const auto color = static_cast<Color>(i);
      int depth =
          queue_depth(kind, kernel, color, output ? &Socket::output : &Socket::input, depths);
      // What no socket reads still goes down the ramp, and waits in its slots.
      const bool needed = output ? is_flipped(kind, kernel, color) : emits(kind, Port::core, color);
      if (depth == 0 && !needed) continue;
      if (shallow) depth = std::min(depth, std::ranges::min(depths));
      queues.push_back(
          {.kind = output ? Kind::output : Kind::input,
           .color = color,
           .capacity = depth + machine.ramp.buffer + (output ? machine.fabric.buffer : 0),
           .depth = depth});
    }
  }
  return queues;
}

void assign_offsets(Floorplan& floor) {
  const Kernel* kernel = floor.code != nullptr ? floor.code->kernel : nullptr;
  if (kernel == nullptr && floor.buffers.empty()) return;
  std::size_t bytes = sizeof(Tile);
  if (kernel != nullptr) bytes += sizeof(Core) + kernel->threads * sizeof(Thread);
  for (Buffer& buffer : floor.buffers) {
    buffer.queue = bytes;
    bytes += Queue::bytes(buffer.empty.capacity);
  }
  if (kernel != nullptr) {
    floor.phases = round_up(bytes, alignof(PhaseClock));
    floor.memory = floor.phases + kernel->phases.size() * sizeof(PhaseClock) +
                   kernel->registers.size() * sizeof(Word);
    bytes = floor.memory + kernel->memory.size() * sizeof(Word);
  }
  // An odd number of cache lines spreads the like parts of successive tiles over the host's cache.
  floor.bytes = (round_up(bytes, cache_line) / cache_line | 1U) * cache_line;
}

}  // namespace

int Floorplan::find(Kind buffer, Port port, Color color) const {
  const auto found = std::ranges::find_if(buffers, [&](const Buffer& candidate) {
    const BufferState& state = candidate.empty;
    return state.kind == buffer && state.port == port && state.color == color;
  });
  return found == buffers.end() ? -1 : static_cast<int>(found - buffers.begin());
}

Planner::Planner(const Image& image, const Setup& setup) : image_(image), setup_(setup) {
  for (const TileKind& kind : image.kinds) {
    LinkColors& sent = sent_by_kind_.emplace_back();
    for (const Route& route : kind.routes) {
      for (const Port port : link_ports) {
        if (emits(kind, port, route.color))
          sent[number(port)] |= ColorSet{1} << number(route.color);
      }
    }
  }
  for (const InputStream& stream : setup.inputs) stream_tiles_.insert(stream.at.pe);
  for (const StreamPort& stream : setup.outputs) stream_tiles_.insert(stream.pe);
}

const Floorplan* Planner::floorplan_at(Coord at) {
  if (!image_.kind_of.contains(at)) return nullptr;
  LinkColors arriving{};
  for (const Port port : link_ports) {
    const Coord sender = neighbor(at, port);
    if (!image_.kind_of.contains(sender)) continue;
    arriving[number(port)] = sent_by_kind_[image_.kind_of[sender]][number(opposite(port))];
  }
  for (const InputStream& stream : setup_.inputs) {
    if (stream.at.pe == at)
      arriving[number(stream.at.port)] |= ColorSet{1} << number(stream.at.color);
  }
  const auto [entry, is_new] = floorplans_.try_emplace({image_.kind_of[at], arriving});
  if (is_new) entry->second = draw_floorplan(at, image_.kind_at(at), arriving);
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

Floorplan Planner::draw_floorplan(Coord at, const TileKind& kind, const LinkColors& arriving) {
  const MachineSpec& machine = image_.machine;
  Floorplan floor{.kind = &kind, .code = code_of(kind)};
  for (const Port port : link_ports) {
    for (const int color : SetBits{arriving[number(port)]}) {
      // A wavelet holds its slot from when it is sent. Were there further slots for those on the
      // wire, a slower link would hold more, and could make a program faster.
      floor.buffers.push_back({.empty = {.port = port,
                                         .color = static_cast<Color>(color),
                                         .capacity = machine.fabric.buffer}});
    }
  }
  const Kernel no_kernel;
  const Kernel& kernel = floor.code != nullptr ? *floor.code->kernel : no_kernel;
  for (const BufferState& queue : core_queues(kind, kernel, machine, setup_.shake.has_value())) {
    floor.buffers.push_back({.empty = queue});
  }
  floor.lanes = static_cast<int>(std::ranges::count_if(
      floor.buffers, [](const Buffer& buffer) { return buffer.empty.kind != Kind::input; }));
  if (floor.lanes > max_lanes) {
    fail(Code{"too-many-lanes"}, kind.routes.empty() ? Span{} : kind.routes.front().span,
         "wavelets can reach the router of PE {} in {} combinations of port and color; "
         "Weft holds at most {}",
         to_string(at), floor.lanes, max_lanes);
  }
  assign_offsets(floor);
  return floor;
}

const Plan& Planner::plan_at(const Site& site) {
  const auto place = stream_tiles_.contains(site.at) ? std::optional(site.at) : std::nullopt;
  const auto [entry, is_new] = plans_.try_emplace({site.floors, place});
  if (is_new) entry->second = wire(site);
  return entry->second;
}

}  // namespace weft::fabric
