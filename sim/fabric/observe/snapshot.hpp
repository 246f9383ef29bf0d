// What the fabric says about itself, as plain data that outlives it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "base/geometry.hpp"
#include "base/ids.hpp"
#include "fabric/router/route_setting.hpp"
#include "image/kernel.hpp"
#include "image/packet.hpp"

namespace weft {

/// What a live thread does in a cycle: it runs, or waits for one thing.
enum class Activity : std::uint8_t {
  running,
  wavelet,   ///< An input queue is empty.
  room,      ///< An output queue is full.
  fifo,      ///< A FIFO is empty or full.
  join,      ///< Its children have not all ended.
  pipeline,  ///< It is ready, and another thread has the turn.
  rest,      ///< It waits for a task, or at the first read of a pass of an endless loop.
};
inline constexpr int activity_count = 7;

struct ThreadState {
  std::int32_t pc = 0;  ///< Indexes Kernel::code.
  /// Never `pipeline`, which shows as `running`. It is `rest` only if the thread waits for tasks
  /// that no socket starts: otherwise that would hide what it rests on.
  Activity activity = Activity::running;
  bool at_rest = false;
  bool sends = false;         ///< It waits to put a value into `channel`, rather than to take one.
  std::int8_t parent = -1;    ///< Indexes TileState::threads, for a branch of a `parallel`.
  std::int32_t channel = -1;  ///< The socket or FIFO that it waits for, by its index in the Kernel.
  bool is_handler = false;    ///< See Kernel::is_handler.
  std::int64_t done = 0;      ///< Elements of the instruction at `pc`.
  std::int64_t total = 1;     ///< -1 if it is endless.
  /// Its number, if it runs an asynchronous operation. One that is blocked has the activity `rest`.
  std::int8_t microthread = -1;
  bool is_packed = false;  ///< The socket that it waits for has two elements to a wavelet.
  /// For each operand of a vector operation that it runs, the destination first: its socket, or -1,
  std::array<std::int16_t, 4> sockets{-1, -1, -1, -1};
  std::array<std::int16_t, 4> fifos{-1, -1, -1, -1};  ///< and likewise its FIFO.
  std::array<Word, 2> actions{};  ///< Of that operation: at its end, and on a control wavelet.

  friend auto operator<=>(const ThreadState&, const ThreadState&) = default;
};

/// A buffer that holds wavelets.
struct BufferState {
  enum class Kind : std::uint8_t {
    link,     ///< In the router, having come through `port`.
    input,    ///< An input queue, with the ramp's slots.
    output,   ///< An output queue, with the ramp's and the router's slots.
    notices,  ///< The teardowns that the core has yet to take up. Each payload is a color.
  };
  Kind kind = Kind::link;
  Port port = Port::core;
  Color color{};  ///< As the wavelets arrived, before any swap.
  /// The owner of an input queue that the kernel can recolor. `color` is then the one that it has.
  std::int16_t socket = -1;
  std::int32_t count = 0;
  std::int32_t capacity = 0;
  std::int32_t depth = 0;       ///< The queue's own part of the capacity; 0 where there is none.
  std::int32_t sender_pc = -1;  ///< Of the last send into an output queue.
  Bits head = 0;  ///< The first wavelet, but only on a color whose packets the router forwards.

  friend auto operator<=>(const BufferState&, const BufferState&) = default;
};

struct SwitchState {
  Color color{};
  std::uint8_t position = 0;

  friend auto operator<=>(const SwitchState&, const SwitchState&) = default;
};

/// A route that the kernel has made other than the layout painted it.
struct RouteState {
  Color color{};
  RouteSetting setting;

  friend auto operator<=>(const RouteState&, const RouteState&) = default;
};

struct SocketColors {
  Color input{};
  Color output{};

  friend auto operator<=>(const SocketColors&, const SocketColors&) = default;
};

struct FilterState {
  std::int32_t count = 0;  ///< Which the next wavelet will find. See CounterFilter.
  std::int64_t kept = 0;
  std::int64_t dropped = 0;
  // These two start as the CounterFilter's.
  std::int32_t limit = 0;
  std::int32_t last_kept = 0;
  std::int32_t laps = 0;  ///< How often a sparse filter has reached its limit.

  friend auto operator<=>(const FilterState&, const FilterState&) = default;
};

/// A packet on its way through a router, which keeps the output `to` for it.
struct PacketState {
  Bits header = 0;
  Color color{};
  Port from = Port::core;
  Port to = Port::core;
  std::uint8_t left = 0;  ///< Wavelets that have yet to pass.

  friend auto operator<=>(const PacketState&, const PacketState&) = default;
};

/// The last instruction that sent on a socket.
struct LastSend {
  std::int32_t socket = 0;
  std::int32_t pc = 0;

  friend auto operator<=>(const LastSend&, const LastSend&) = default;
};

/// In place of a task's index: whatever a control wavelet has started.
inline constexpr int control_task = max_tasks;

struct TileState {
  std::vector<ThreadState> threads;   ///< Those alive. The main thread comes first.
  std::int32_t ended_pc = -1;         ///< The main thread's `end`, once it has got there.
  std::vector<BufferState> buffers;   ///< Those not empty.
  std::vector<SwitchState> switches;  ///< Of each route with several positions.
  ColorSet torn_down = 0;
  std::vector<RouteState> routes;
  std::vector<SocketColors> sockets;  ///< Of each socket, but only if the kernel recolors queues.
  std::vector<FilterState> filters;   ///< For each of TileKind::filters.
  std::vector<PacketState> packets;   ///< Those that have begun to pass, and not ended.
  std::uint32_t active_tasks = 0;     ///< A bit for each of Kernel::tasks.
  std::uint32_t blocked_tasks = 0;
  std::uint32_t started_tasks = 0;   ///< At any time so far.
  std::int32_t latest_task = -1;     ///< To start.
  std::int32_t latest_launch = -1;   ///< The Export::number of the host's.
  std::vector<LastSend> last_sends;  ///< Only if the kernel has vector operations.

  friend auto operator<=>(const TileState&, const TileState&) = default;
};

/// Where every tile stands. Like tiles share a TileState.
struct Snapshot {
  std::vector<TileState> states;
  Grid<std::uint32_t> state_of;

  const TileState& at(Coord pe) const { return states[state_of[pe]]; }
  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

/// How a PE spent a run. The three add up to the run's cycles.
struct Usage {
  Cycle busy = 0;     ///< An instruction held the pipeline.
  Cycle stalled = 0;  ///< Every thread waited, and some thread was not at rest.
  Cycle idle = 0;

  friend bool operator==(const Usage&, const Usage&) = default;
};

struct Fault {
  enum class Kind : std::uint8_t {
    index,             ///< `value` is outside [0, `bound`) in the array `text`.
    address,           ///< The array `text` reaches the address `value`, where there is nothing.
    divide_by_zero,    ///< Of integers.
    assertion,         ///< `text` is its message.
    queue_shared,      ///< The thread at `other_pc` is using the queue of the socket `text`.
    microthreads,      ///< All `bound` are taken; `other_pc` is where the latest stands.
    collision,         ///< Wavelets landed together at the ports `text` of the route for `color`.
    descriptor,        ///< One names nothing, or the socket `text`, which has no queue that way.
    register_value,    ///< `value` means nothing in the register at the address `bound`, of `text`.
    unreadable_route,  ///< That of `color` has a swap or several inputs, which no register can say.
    packet_address,    ///< The header `value`, on `color`, names a PE outside the fabric.
    packet_control,    ///< The core has sent a control wavelet on `color`, which carries packets.
    jump,              ///< `value` is no entry of the jump table.
    // Of the vector operation `text`. In the first five, `bound` is the operand; 0 is the
    // destination.
    empty_operand,      ///< Its descriptor names nothing.
    misplaced_operand,  ///< It is an output that is read, or an input that is written.
    odd_address,        ///< It starts at the byte `value`.
    unbound_queue,      ///< The queue `value` has no color.
    no_queue,           ///< The color `value` has no queue that way.
    no_microthread,     ///< It asks for the number `value`, of `bound`.
    microthread_busy,   ///< The microthread `value` is still at work, at `other_pc`.
    fifo_short,         ///< The FIFO `value` is full if it `writes`, or else empty.
    // Only real hardware minds these two, so they are always excused.
    packet_direction,  ///< The header `value`, on `color`, says up or down wrongly.
    absent_switch,     ///< The kernel has given `color` `value` positions, and it can have `bound`.
  };
  Kind kind = Kind::index;
  Cycle cycle = 0;
  Coord pe;
  std::int32_t pc = -1;  ///< None for a fault of the router.
  std::int32_t other_pc = -1;
  std::int64_t value = 0;
  std::int64_t bound = 0;
  Color color{};
  std::string text;
  bool writes = false;  ///< An access that is out of bounds was a write.

  bool comes_before(const Fault& other) const {
    return std::tie(cycle, pe, pc) < std::tie(other.cycle, other.pe, other.pc);
  }
  friend bool operator==(const Fault&, const Fault&) = default;
};

/// Wavelets that one router lost.
struct Loss {
  Coord pe;
  Color color{};
  Port port = Port::core;  ///< The link that leads off the edge; `core` for a rule with no output.
  std::int64_t count = 0;

  friend auto operator<=>(const Loss&, const Loss&) = default;
};

struct Print {
  Cycle cycle = 0;
  Coord pe;
  std::string text;

  friend bool operator==(const Print&, const Print&) = default;
};

/// One phase, over the PEs that finished a pass of it.
struct PhaseTimes {
  struct Range {
    Cycle min = 0;
    Cycle max = 0;
    friend bool operator==(const Range&, const Range&) = default;
  };
  std::string name;
  std::int64_t count = 0;  ///< The most passes on any PE.
  Range last;
  Range total;

  friend bool operator==(const PhaseTimes&, const PhaseTimes&) = default;
};

}  // namespace weft
