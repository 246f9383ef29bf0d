// What like tiles share: where each part of their state lies, and where each wavelet goes.
//
// A tile has a buffer only for what can really arrive, and a thread only if its kernel can start
// one, so its storage is laid out by a plan rather than by a struct.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "fabric/plan/code.hpp"
#include "fabric/router/fanout.hpp"
#include "fabric/setup.hpp"

namespace weft::fabric {

/// Bytes from the start of a tile.
using Offset = std::uint32_t;

/// What a router may still move in this cycle: a byte for each output port and one for the ramp
/// from the core. Subtracting a cost takes all that it needs in one step.
using Bandwidth = std::uint64_t;
constexpr Bandwidth through(Port port) { return Bandwidth{1} << 8 * number(port); }
inline constexpr Bandwidth from_core = Bandwidth{1} << 8 * all_ports.size();
constexpr bool overdrawn(Bandwidth left) { return (left & 0x8080'8080'8080U) != 0; }

/// Where one exit of a router leads, for one color.
struct Branch {
  enum class Kind : std::uint8_t {
    link,      ///< Into the lane `lane` of the neighbor.
    core,      ///< Into an input queue, or the queue of notices.
    screened,  ///< To the core, if a filter keeps it and a queue has its color. See `screen`.
    filtered,  ///< Nowhere: what `screen` makes of it if the filter does not keep it,
    closed,    ///< or if no queue has its color, and it must wait.
    stream,    ///< Out to the host's stream `index`.
    cable,     ///< Out along the cable `index`.
    lost,      ///< Off the edge; or, if `port` is the core, dropped by a rule with no output.
  };
  Bandwidth cost = 0;
  std::uint64_t lane = 0;  ///< For a link, the bit of the neighbor's Tile::pending.
  Offset queue = 0;        ///< In the tile that takes it.
  std::int32_t latency = 0;
  Kind kind = Kind::lost;
  Port port = Port::core;
  PortSet link;  ///< `port`, if a tile lies behind it.
  Color color{};
  std::int16_t index = -1;
  std::int8_t filter = -1;              ///< Indexes TileKind::filters.
  std::uint8_t hop_count = max_colors;  ///< Indexes Journal::hops.

  bool needs_room() const { return kind <= Kind::core; }
};

/// For the fast paths: a fanout whose copies all go into a buffer, whatever the wavelet. Any other
/// is left empty.
struct PlainFanout {
  const Branch* only = nullptr;  ///< If there is just one copy.
  Bandwidth cost = 0;            ///< Of all the copies.
  Fanout copies = 0;
  bool refused = false;  ///< No rule accepts the wavelet.
};

/// A buffer that the router drains: one input port and one arriving color.
struct alignas(64) Lane {
  /// A fast path: the one branch that its wavelets take, if that is all there is to know. With
  /// switches in play, it is that of their first positions.
  const Branch* only = nullptr;
  std::uint64_t bit = 0;  ///< In Tile::pending.
  Bandwidth cost = 0;     ///< Of the ramp, for an output queue.
  Offset queue = 0;
  Port port = Port::core;
  Color color{};
  std::uint8_t switch_mask = 0;          ///< The bits of Switches::pair_position that bear on it.
  std::int16_t stream = -1;              ///< The host's stream that feeds it,
  std::int16_t cable = -1;               ///< or the cable.
  std::int16_t lag = 0;                  ///< See MachineSpec::output_lag.
  std::vector<PlainFanout> by_position;  ///< Empty if the lane takes no fast path.

  bool is_fed() const { return stream >= 0 || cable >= 0; }
  const PlainFanout& plain_fanout(Switches switches) const {
    return by_position[switches.pair_position(color) & switch_mask];
  }
  const Branch* only_branch(Switches switches) const {
    return switch_mask == 0 ? only : plain_fanout(switches).only;
  }
};
static_assert(sizeof(Lane) == 64);

/// A tile's pending lanes are a mask of this many bits. In a router with more lanes than that,
/// which is said to be crowded, several share a bit.
inline constexpr int lane_bits = 64;
constexpr std::uint64_t lane_bit(int lane) { return std::uint64_t{1} << lane % lane_bits; }
inline constexpr int max_lanes = max_colors * all_ports.size();

/// A buffer and what it stands for.
struct Buffer {
  Offset queue = 0;
  BufferState empty;  ///< Its description while it holds nothing.
};

struct SocketQueues {
  Offset input = 0;
  Offset output = 0;
  std::uint64_t output_lane = 0;  ///< As a bit of Tile::pending.
};

/// The places in a tile's storage. It follows from the tile's kind and what its neighbors send.
struct Floorplan {
  const TileKind* kind = nullptr;
  const DecodedKernel* code = nullptr;  ///< Null without a kernel.
  RouteSettings painted;
  std::vector<Buffer> buffers;  ///< The lanes in order, and then the core's inputs.
  int lanes = 0;
  // Each of these seven is 0 in a tile that has no use for it.
  Offset notices = 0;  ///< The queue in which the router tells the core of teardowns.
  Offset tasks = 0;
  Offset latches = 0;
  Offset fifo_wants = 0;
  Offset configuration = 0;
  Offset filters = 0;
  Offset packets = 0;

  Offset phases = 0;
  Offset memory = 0;  ///< Of address 0; the registers lie below it.
  Offset bytes = 0;   ///< 0 for a tile that nothing ever reaches.

  /// The index in `buffers`, or -1.
  int find(BufferState::Kind buffer, Port port, Color color) const;
  /// Those of a socket, if it has these colors.
  SocketQueues queues_of(int socket, SocketColors colors) const;
};

/// A tile among its neighbors.
struct Site {
  Coord at;  ///< It matters only to a tile with a host stream or a cable.
  const MachineSpec* machine = nullptr;
  const Setup* setup = nullptr;
  /// Of the tile behind each port: null off the edge, and the tile's own for the core.
  std::array<const Floorplan*, all_ports.size()> floors{};

  const Floorplan& floor() const { return *floors[number(Port::core)]; }
};

/// A floorplan, wired to those of the four neighbors.
struct Plan {
  std::vector<Lane> lanes;
  std::vector<SocketQueues> sockets;  ///< As the layout bound them.
  const DecodedKernel* code = nullptr;
  std::uint32_t first_tally = 0;  ///< Of its block in Journal::runs.
  Offset memory = 0;
  Offset latches = 0;      ///< As in the floorplan.
  Offset own_sockets = 0;  ///< Where a tile whose kernel recolors its queues keeps its own.
  Bandwidth bandwidth = 0;
  bool merges = false;    ///< Some rule accepts several ports, so wavelets may collide.
  bool combines = false;  ///< Some rule makes one wavelet of several.
  /// The router takes no fast path: it merges or combines, has wide links, is crowded or observed,
  /// or they are off.
  bool general = false;
  const Floorplan* floor = nullptr;
  std::vector<Branch> branches;  ///< Those that a wavelet could ever take.
  std::array<std::array<std::uint8_t, exit_count>, max_colors> branch_index{};
  /// For each color of packets, lowest first, the queue of its lane at each port; 0 for none.
  std::vector<std::array<Offset, all_ports.size()>> packet_lanes;

  const Branch& branch(Color color, Exit exit) const {
    return branches[branch_index[number(color)][static_cast<int>(exit)]];
  }
  /// That of one bit of a fanout.
  const Branch& branch(const Lane& lane, int bit) const {
    return branch(leaving_color(lane.color, bit), exit_of(bit));
  }
  bool is_crowded() const { return lanes.size() > lane_bits; }
};

Plan wire(const Site& site);

}  // namespace weft::fabric
