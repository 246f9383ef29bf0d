// Which buffers a tile needs, and where each part of its state lies.
#include <algorithm>
#include <bit>

#include "fabric/plan/planner.hpp"
#include "fabric/tile.hpp"
#include "image/route_graph.hpp"

namespace weft::fabric {
namespace {

/// The queues between a core and its router.
class CoreQueues {
  using Kind = BufferState::Kind;

 public:
  CoreQueues(const TileKind& kind, const Kernel& kernel, const MachineSpec& machine, bool shallow)
      : kind_(kind), sockets_(kernel.sockets), machine_(machine), shallow_(shallow) {}

  /// One for each color that the core can send on. A queue that is given another color so leaves
  /// what it has sent on the old one. A color that the layout gives to no sender is as deep as the
  /// deepest queue that may come to it.
  void add_outputs(std::vector<Buffer>& buffers) const {
    int any_depth = 0;
    for (const Socket& socket : sockets_) {
      if (socket.output && (kind_.rewrites.outputs & queue_bit(*socket.output)) != 0)
        any_depth = std::max(any_depth, depth_of(socket, Kind::output));
    }
    for (int i = 0; i < machine_.fabric.colors; ++i) {
      const auto color = static_cast<Color>(i);
      const Socket* sender = first_socket(color, &Socket::output);
      const int depth = sender != nullptr ? depth_of(*sender, Kind::output) : any_depth;
      if (depth > 0 || first_socket(color, &Socket::flipped) != nullptr)
        buffers.push_back(queue(Kind::output, color, depth));
    }
  }

  /// One for each color that reaches the core or, if the kernel recolors them, for each socket.
  void add_inputs(std::vector<Buffer>& buffers) const {
    if (kind_.rewrites.recolors_inputs()) return add_inputs_by_socket(buffers);
    for (int i = 0; i < machine_.fabric.colors; ++i) {
      const auto color = static_cast<Color>(i);
      const Socket* reader = first_socket(color, &Socket::input);
      // What no socket reads still goes down the ramp, and waits in its slots.
      if (reader == nullptr && !emits(kind_, Port::core, color)) continue;
      const int depth = reader != nullptr ? depth_of(*reader, Kind::input) : 0;
      buffers.push_back(queue(Kind::input, color, depth));
    }
  }

 private:
  void add_inputs_by_socket(std::vector<Buffer>& buffers) const {
    for (int i = 0; i < std::ssize(sockets_); ++i) {
      if (!sockets_[i].input) continue;
      const int depth = depth_of(sockets_[i], Kind::input);
      buffers.emplace_back(queue(Kind::input, kind_.socket_colors[i], depth)).empty.socket = i;
    }
  }

  const Socket* first_socket(Color color, auto Socket::*has) const {
    for (std::size_t i = 0; i < sockets_.size(); ++i) {
      if (sockets_[i].*has && kind_.socket_colors[i] == color) return &sockets_[i];
    }
    return nullptr;
  }

  int depth_of(const Socket& socket, Kind side) const {
    const bool output = side == Kind::output;
    const std::optional<QueueId>& id = output ? socket.output : socket.input;
    const auto& depths = output ? machine_.core.output_queues : machine_.core.input_queues;
    return !id ? 0 : shallow_ ? std::ranges::min(depths) : depths[number(*id)];
  }

  Buffer queue(Kind side, Color color, int depth) const {
    const int capacity = machine_.queue_wavelets(depth, side == Kind::output);
    return {.empty = {.kind = side, .color = color, .capacity = capacity, .depth = depth}};
  }

  const TileKind& kind_;
  const std::vector<Socket>& sockets_;
  const MachineSpec& machine_;
  bool shallow_;
};

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// Hands out a tile's storage, from its start.
struct Surveyor {
  std::size_t bytes = 0;

  /// 0 for none.
  template <class T>
  Offset take(std::size_t count = 1) {
    if (count == 0) return 0;
    const std::size_t start = round_up(bytes, alignof(T));
    bytes = start + count * sizeof(T);
    return start;
  }
};

void assign_offsets(Floorplan& floor) {
  const Kernel* kernel = floor.code != nullptr ? floor.code->kernel : nullptr;
  if (kernel == nullptr && floor.buffers.empty()) return;
  const TileKind& kind = *floor.kind;
  Surveyor storage{sizeof(Tile)};
  if (kernel != nullptr) storage.bytes += sizeof(Core) + kernel->threads * sizeof(Thread);
  for (Buffer& buffer : floor.buffers) {
    buffer.queue = storage.take<std::byte>(Queue::bytes(buffer.empty.capacity));
    if (buffer.empty.kind == BufferState::Kind::notices) floor.notices = buffer.queue;
  }
  floor.filters = storage.take<FilterState>(kind.filters.size());
  floor.packets = storage.take<Junction>(std::popcount(kind.packet_colors));
  if (kernel != nullptr) {
    if (floor.code->has_task_bits) floor.tasks = storage.take<TaskBits>();
    floor.latches = storage.take<Bits>(kernel->threads * floor.code->latch_bytes / sizeof(Bits));
    floor.fifo_wants = storage.take<FifoWants>(kernel->vector_fifos.size());
    if (kind.rewrites.any() || kind.rewrites.reads)
      floor.configuration = storage.take<Configuration>();
    if (kind.rewrites.recolors()) storage.take<SocketQueues>(kernel->sockets.size());
    floor.phases = storage.take<PhaseClock>(kernel->phases.size());
    storage.take<Bits>(kernel->registers.size() / 2);
    floor.memory = storage.bytes;
    storage.take<Word>(kernel->memory.size());
  }
  // An odd number of cache lines spreads the like parts of successive tiles over the host's cache.
  floor.bytes = (round_up(storage.bytes, cache_line) / cache_line | 1U) * cache_line;
}

}  // namespace

int Floorplan::find(BufferState::Kind buffer, Port port, Color color) const {
  const auto found = std::ranges::find_if(buffers, [&](const Buffer& candidate) {
    const BufferState& state = candidate.empty;
    return state.kind == buffer && state.port == port && state.color == color;
  });
  return found == buffers.end() ? -1 : static_cast<int>(found - buffers.begin());
}

SocketQueues Floorplan::queues_of(int socket, SocketColors colors) const {
  SocketQueues queues;
  for (int index = 0; const auto& [queue, buffer] : buffers) {
    const Color color = buffer.kind == BufferState::Kind::input ? colors.input : colors.output;
    const bool is_its = buffer.socket >= 0 ? buffer.socket == socket : buffer.color == color;
    if (is_its && buffer.kind == BufferState::Kind::input) queues.input = queue;
    if (is_its && buffer.kind == BufferState::Kind::output) {
      queues.output = queue;
      queues.output_lane = lane_bit(index);
    }
    ++index;
  }
  return queues;
}

Floorplan Planner::draw_floorplan(const TileKind& kind, const LinkColors& arriving) {
  const MachineSpec& machine = image_.machine;
  Floorplan floor{.kind = &kind, .code = code_of(kind)};
  for (const Route& route : kind.routes)
    floor.painted[number(route.color)] = RouteSetting::of(route);
  for (const Port port : link_ports) {
    for (const int color : SetBits{arriving[number(port)]}) {
      // A wavelet holds its slot from when it is sent. Were there further slots for those on the
      // wire, a slower link would hold more, and could make a program faster.
      floor.buffers.push_back({.empty = {.port = port,
                                         .color = static_cast<Color>(color),
                                         .capacity = machine.fabric.buffer_wavelets()}});
    }
  }
  const Kernel no_kernel;
  const Kernel& kernel = floor.code != nullptr ? *floor.code->kernel : no_kernel;
  const CoreQueues queues(kind, kernel, machine, setup_.shake.has_value());
  queues.add_outputs(floor.buffers);
  floor.lanes = static_cast<int>(floor.buffers.size());
  queues.add_inputs(floor.buffers);
  if (std::ranges::any_of(kernel.tasks, [](const Task& task) {
        return task.trigger == Task::Trigger::teardown && task.can_start();
      })) {
    // Every color may be torn down before the core gets round to any.
    floor.buffers.push_back(
        {.empty = {.kind = BufferState::Kind::notices, .capacity = machine.fabric.colors}});
  }
  assign_offsets(floor);
  return floor;
}

}  // namespace weft::fabric
