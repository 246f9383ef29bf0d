// A tile's state: plain data in one block, laid out by its plan.
//
//   Tile | Core | Thread... | link buffers | output queues | input queues |
//   FilterState... | Junction... | TaskBits | Latch... | FifoWants... |
//   Configuration | PhaseClock... | registers | memory
//
// It has only the parts that its program uses.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>

#include "fabric/plan/plan.hpp"
#include "fabric/queue.hpp"
#include "machine/keys.hpp"

namespace weft::fabric {

inline constexpr std::size_t cache_line = 64;

/// The positions of the ones in a word, lowest first, for a range `for`.
struct SetBits {
  std::uint64_t left;

  SetBits begin() const { return *this; }
  static std::default_sentinel_t end() { return {}; }
  bool operator==(std::default_sentinel_t /*end*/) const { return left == 0; }
  int operator*() const { return __builtin_ctzll(left); }
  void operator++() { left &= left - 1; }
};

struct Thread {
  /// How far the vector instruction at `pc` has got.
  enum class Stage : std::uint8_t {
    start,
    row,       ///< Before a row's own turn. Its indices are in their registers,
    elements,  ///< here too. Or it has latched a vector operation.
    cursor,    ///< In the elements of one of the row forms, with `address` and `left` to go by.
  };

  std::int32_t pc = 0;
  Stage stage = Stage::start;
  std::int8_t parent = -1;  ///< None for the main thread and for spawned ones.
  std::uint8_t children = 0;
  std::uint8_t pass : 7 = 0;  ///< The thread whose endless loop it is in: itself, or an ancestor.
  bool fresh : 1 = false;     ///< It is in a pass of an endless loop in which no one has read yet.
  std::int32_t address = 0;
  std::int32_t stride = 0;
  std::uint32_t left = 0;

  bool in_elements() const { return stage >= Stage::elements; }

  /// Of the vector instruction at which it stands.
  std::int64_t elements_done(const LoopNest& nest, const Frame& frame) const {
    if (stage == Stage::start) return 0;
    if (stage == Stage::cursor) return nest.elements() - left;
    std::int64_t done = 0;
    for (int range = nest.depth - 1; range >= 0; --range) {
      const Bits index = load(frame.at(nest.index_registers[range]), Type::i32);
      done = plus(times(done, nest.extent(range)), index - nest.low[range]);
    }
    return done;
  }
};

/// A bit for each of a core's threads.
using ThreadSet = std::uint32_t;
constexpr ThreadSet thread_bit(int id) { return ThreadSet{1} << id; }

struct Core {
  Cycle free_at = 0;  ///< When the pipeline is free, from the epoch; perhaps long before it.
  Cycle busy = 0;
  Cycle stalled = 0;
  Cycle idle = 0;
  /// The cycle counter's value; while it runs, its value less the global clock.
  Cycle counter = 0;
  /// The counter's upper two words as its low word was last read, by any thread.
  std::optional<std::uint32_t> counter_latch;
  ThreadSet alive = 1;
  ThreadSet runnable = 1;  ///< Alive, and not waiting to join.
  Word counter_control = 0;
  std::uint8_t last_turn = 0;
  std::uint8_t microthreads = 0;

  /// What the cycle counter shows in a cycle, beyond `counter`.
  Cycle counted(Cycle clock) const {
    constexpr Word runs = 1U << 2;
    return (counter_control & runs) != 0 ? clock : 0;
  }
  Cycle count_at(Cycle clock) const { return counter + counted(clock); }
};

struct TaskBits {
  // A bit for each of a kernel's tasks.
  std::uint32_t active = 0;
  std::uint32_t blocked = 0;
  std::uint32_t urgent = 0;
  std::uint32_t held = 0;  ///< A vector operation is reading its socket.

  std::uint32_t blocked_microthreads = 0;
  std::array<std::uint32_t, 2> watched{};  ///< By `watch_queue`: the sockets' inputs, and outputs.
  std::uint32_t next_in_turn = 0;          ///< The task after the one that started last.

  // Only explanations ask for these. See TileState.
  std::uint32_t started = 0;
  std::int32_t latest = -1;
};

/// The registers that configure a router, in a tile whose kernel can reach them. If it recolors its
/// queues, the SocketQueues of its sockets follow.
struct alignas(SocketQueues) Configuration {
  RouteSettings routes;
  std::array<std::array<Word, input_queue_words>, max_queues> input_queues{};
  std::array<Word, max_queues> output_queues{};
  std::array<Offset, max_colors> input_of{};  ///< The queue that takes each color; 0 for none.
};

/// The packets of one color that are passing through a router.
struct Junction {
  std::array<PacketState, all_ports.size()> from{};  ///< The latest at each input.
  std::array<Port, all_ports.size()> last_served{};  ///< The input that each output had last.
};

struct PhaseClock {
  std::int64_t passes = 0;
  Cycle last = 0;
  Cycle total = 0;
};

struct alignas(cache_line) Tile {
  const Plan* plan = nullptr;
  std::uint64_t pending = 0;  ///< The lanes that hold a wavelet.
  RouterSetting router;
  std::array<std::int32_t, all_ports.size()> neighbors{};  ///< In cache lines from here.
  /// Its router may take no fast path: its plan says so, a color is torn down, or a lane lost its
  /// port in the last cycle.
  bool general = false;
  bool watched = false;       ///< Its core goes turn by turn, or has a Witness.
  std::uint16_t visited = 0;  ///< The engine's note of the low bits of its last visit.
  Tick core_due = never;      ///< The core need not run before this.
  Tick booked = -1;           ///< The engine's note of the last far-off visit that it booked.

  template <class T>
  T& at(Offset offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(this) + offset);
  }
  Queue& queue(Offset offset) { return at<Queue>(offset); }
  /// The tile itself, for the port to the core.
  Tile& neighbor(Port port) { return this[neighbors[number(port)]]; }

  /// Visits each lane that holds a wavelet, of those that these bits of `pending` stand for.
  /// While a crowded router is being served, `pending` may lack the bit of such a lane.
  template <class Visit>
  void for_each_lane(std::uint64_t bits, const Visit& visit) {
    const std::size_t lanes = plan->lanes.size();
    for (const int bit : SetBits{bits}) {
      for (std::size_t index = bit; index < lanes; index += lane_bits) {
        const Lane& lane = plan->lanes[index];
        if (queue(lane.queue).head().full()) visit(lane);
      }
    }
  }

  const RouteSettings& routes() {
    return plan->floor->configuration != 0 ? configuration().routes : plan->floor->painted;
  }

  // Only for a tile whose floorplan has them.
  Configuration& configuration() { return at<Configuration>(plan->floor->configuration); }
  FilterState* filters() { return &at<FilterState>(plan->floor->filters); }
  Junction* junctions() { return &at<Junction>(plan->floor->packets); }
  TaskBits& tasks() { return at<TaskBits>(plan->floor->tasks); }
  Latch& latch(int thread) { return at<Latch>(plan->latches + thread * plan->code->latch_bytes); }
  FifoWants* fifo_wants() { return &at<FifoWants>(plan->floor->fifo_wants); }

  // Only for a tile with code.
  const SocketQueues* sockets() {
    return plan->own_sockets != 0 ? &at<SocketQueues>(plan->own_sockets) : plan->sockets.data();
  }
  const Kernel& kernel() const { return *plan->code->kernel; }
  Frame frame() { return {memory(), kernel()}; }
  Core& core() { return at<Core>(sizeof(Tile)); }
  Thread* threads() { return &at<Thread>(sizeof(Tile) + sizeof(Core)); }
  PhaseClock* phases() { return &at<PhaseClock>(plan->floor->phases); }
  Word* memory() { return &at<Word>(plan->memory); }
};
static_assert(sizeof(Tile) == cache_line);

inline bool has_code(const Tile* tile) { return tile != nullptr && tile->plan->code != nullptr; }

}  // namespace weft::fabric
