// What the fabric says about itself, as plain data that outlives it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/geometry.hpp"
#include "base/ids.hpp"

namespace weft {

/// What a live thread does in a cycle: it runs, or waits for one thing.
enum class Activity : std::uint8_t {
  running,
  wavelet,   ///< An input queue is empty.
  room,      ///< An output queue is full.
  fifo,      ///< A FIFO is empty or full.
  join,      ///< Its children have not all ended.
  pipeline,  ///< It is ready, and another thread has the turn.
  rest,      ///< It waits at the first read of a pass of an endless loop.
};
inline constexpr int activity_count = 7;

struct ThreadState {
  std::int32_t pc = 0;  ///< Indexes Kernel::code.
  /// Never `pipeline`, which shows as `running`, nor `rest`, which would hide what it rests on.
  Activity activity = Activity::running;
  bool at_rest = false;
  bool sends = false;         ///< It waits to put a value into `channel`, rather than to take one.
  std::int8_t parent = -1;    ///< Indexes TileState::threads, for a branch of a `parallel`.
  std::int32_t channel = -1;  ///< The socket or FIFO that it waits for, by its index in the Kernel.
  std::int64_t done = 0;      ///< Elements of the instruction at `pc`.
  std::int64_t total = 1;     ///< -1 if it is endless.

  friend auto operator<=>(const ThreadState&, const ThreadState&) = default;
};

/// A buffer that holds wavelets.
struct BufferState {
  enum class Kind : std::uint8_t {
    link,    ///< In the router, having come through `port`.
    input,   ///< An input queue, with the ramp's slots.
    output,  ///< An output queue, with the ramp's and the router's slots.
  };
  Kind kind = Kind::link;
  Port port = Port::core;
  Color color{};  ///< As the wavelets arrived, before any swap.
  std::int32_t count = 0;
  std::int32_t capacity = 0;
  std::int32_t depth = 0;       ///< The queue's own part of the capacity; 0 where there is none.
  std::int32_t sender_pc = -1;  ///< Of the last send into an output queue.

  friend auto operator<=>(const BufferState&, const BufferState&) = default;
};

struct SwitchState {
  Color color{};
  std::uint8_t position = 0;

  friend auto operator<=>(const SwitchState&, const SwitchState&) = default;
};

struct TileState {
  std::vector<ThreadState> threads;   ///< Those alive. The main thread comes first.
  std::int32_t ended_pc = -1;         ///< The main thread's `end`, once it has got there.
  std::vector<BufferState> buffers;   ///< Those not empty.
  std::vector<SwitchState> switches;  ///< Of each route with several positions.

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
    index,           ///< `value` is outside [0, `bound`) in the array `text`.
    address,         ///< The array `text` reaches the address `value`, where there is nothing.
    divide_by_zero,  ///< Of integers.
    assertion,       ///< `text` is its message.
    queue_shared,    ///< The thread at `other_pc` is using the queue of the socket `text`.
    microthreads,    ///< All `bound` are taken; `other_pc` is where the latest stands.
    collision,       ///< Wavelets landed together at the ports `text` of the route for `color`.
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
