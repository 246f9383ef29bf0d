// What like tiles share: where each part of their state lies, and where each wavelet goes.
//
// A tile has a buffer only for what can really arrive, and a thread only if its kernel can start
// one, so its storage is laid out by a plan rather than by a struct.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "fabric/plan/code.hpp"
#include "fabric/router/control.hpp"
#include "fabric/setup.hpp"

namespace weft::fabric {

/// Bytes from the start of a tile.
using Offset = std::uint32_t;

/// What a router may still move in this cycle: a byte for each output port and one for the ramp
/// from the core. Subtracting a cost takes all that it needs in one step. The top byte counts down
/// the hops made.
using Bandwidth = std::uint64_t;
constexpr Bandwidth through(Port port) { return Bandwidth{1} << 8 * number(port); }
inline constexpr Bandwidth from_core = Bandwidth{1} << 8 * all_ports.size();
inline constexpr Bandwidth one_hop = Bandwidth{1} << 56;
constexpr bool overdrawn(Bandwidth left) { return (left & 0x8080'8080'8080U) != 0; }
constexpr int hops_in(Bandwidth used) { return static_cast<int>(used / one_hop); }

/// One copy that a router makes of a wavelet.
struct Branch {
  enum class Kind : std::uint8_t {
    link,    ///< Into the lane `lane` of the neighbor.
    core,    ///< Into an input queue.
    stream,  ///< Out to the host's stream `stream`.
    lost,    ///< Off the edge; or, if `port` is the core, dropped by a rule with no output.
  };
  Bandwidth cost = 0;
  std::uint64_t lane = 0;  ///< For a link, the bit of the neighbor's Tile::pending.
  Offset queue = 0;        ///< In the tile that takes it.
  std::int32_t latency = 0;
  Kind kind = Kind::lost;
  Port port = Port::core;
  PortSet link;           ///< `port`, if a tile lies behind it.
  std::uint16_t bit = 0;  ///< In Queue::branches_done.
  std::int32_t stream = -1;
  const Route* route = nullptr;  ///< The one that accepted the wavelet; it leaves in that color.

  bool needs_room() const { return kind == Kind::link || kind == Kind::core; }
};

/// Where the wavelets of a lane go, with the switches in one position. It is empty if no rule
/// accepts them there.
using Fanout = std::vector<Branch>;

/// A fanout that was worked out in advance.
struct KnownFanout {
  Fanout branches;
  /// Its one branch, if that leads to a neighbor or the core, and no stream feeds the lane.
  const Branch* only = nullptr;
};

/// A buffer that the router drains: one input port and one arriving color.
struct alignas(64) Lane {
  const Branch* only = nullptr;  ///< That of its first known fanout, kept near for speed.
  std::uint64_t bit = 0;         ///< In Tile::pending.
  Bandwidth cost = 0;            ///< Of the ramp, for an output queue.
  Offset queue = 0;
  Port port = Port::core;
  Color color{};
  std::uint8_t switch_mask = 0;    ///< The bits of Switches::pair_position that pick its fanout.
  std::int16_t stream = -1;        ///< The host's stream that feeds it.
  const Route* flipped = nullptr;  ///< The switch that a `flip` in this lane advances.
  /// Null with the fast paths off. A vector would make the lane two cache lines long.
  std::unique_ptr<KnownFanout[]> fanouts;  // NOLINT(*-avoid-c-arrays)

  const KnownFanout& known_fanout(Switches switches) const {
    return fanouts[switches.pair_position(color) & switch_mask];
  }
};

/// A tile's pending lanes are a 64-bit mask.
inline constexpr int max_lanes = 64;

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
  std::vector<Buffer> buffers;          ///< The lanes in order, and then the input queues.
  int lanes = 0;
  Offset phases = 0;
  Offset memory = 0;  ///< Of address 0; the registers lie below it.
  Offset bytes = 0;   ///< 0 for a tile that nothing ever reaches.

  /// The index in `buffers`, or -1.
  int find(BufferState::Kind buffer, Port port, Color color) const;
};

/// All that decides where a tile's wavelets go, apart from its switches.
struct Site {
  Coord at;  ///< It matters only to a tile with a host stream.
  const MachineSpec* machine = nullptr;
  const Setup* setup = nullptr;
  /// Of the tile behind each port: null off the edge, and the tile's own for the core.
  std::array<const Floorplan*, all_ports.size()> floors{};

  const Floorplan& floor() const { return *floors[number(Port::core)]; }
};

/// A floorplan, wired to those of the four neighbors.
struct Plan {
  std::vector<Lane> lanes;
  std::vector<SocketQueues> sockets;
  const DecodedKernel* code = nullptr;
  Offset memory = 0;
  Bandwidth bandwidth = 0;
  bool merges = false;  ///< Some rule accepts several ports, so wavelets may collide.
  /// The router takes no fast path: it merges, is observed, or they are off.
  bool general = false;
  const Floorplan* floor = nullptr;
  Site site;
};

/// The rules of a route that accept a wavelet are those of image/route_graph.hpp, which the linker
/// and the hang report follow too. This turns them into branches, and is the one place where the
/// fabric decides on a wavelet's way: a plan only remembers its answers.
Fanout find_fanout(const Site& site, const Lane& lane, Switches switches);

Plan wire(const Site& site);

}  // namespace weft::fabric
