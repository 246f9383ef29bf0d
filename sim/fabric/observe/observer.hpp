// What the fabric tells those who watch a run. They can change nothing in it.
//
// An event comes after those that caused it, and the events of one core or one router come in the
// order of their cycles. Beyond that there is no order, since cores work ahead of their routers.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "fabric/observe/snapshot.hpp"

namespace weft {

/// Indexes the list that Observer::begin is given.
using BufferId = std::int32_t;
inline constexpr BufferId no_buffer = -1;

struct BufferSite {
  Coord pe;
  BufferState::Kind kind = BufferState::Kind::link;
  Color color{};  ///< As the run starts.
  std::int16_t capacity = 0;
  /// The owner of an input queue that the kernel can recolor. Each Copy into it says its color.
  std::int16_t socket = -1;
};

/// Cycles that a thread spent in one way at one instruction. A thread's intervals cover its life,
/// and none goes past the end of the run.
struct Interval {
  Coord pe;
  int thread = 0;
  std::int32_t pc = 0;
  Activity activity = Activity::running;
  Cycle start = 0;
  Cycle end = 0;
};

/// Cycles in which no thread of a PE ran. With the running intervals they cover the run.
struct Gap {
  Coord pe;
  Activity cause = Activity::rest;  ///< Or `wavelet`, `room` or `fifo`, if the PE was stalled.
  Cycle cycles = 0;
};

/// One turn on the pipeline. In a run that is cut short, the last may go past the end.
struct Turn {
  struct Transfer {
    BufferId buffer = no_buffer;
    int wavelets = 0;
    int needed = 1;  ///< Before the turn could start: more if sockets that it reads share a color.
  };
  Coord pe;
  int thread = 0;
  std::int32_t pc = 0;
  Cycle start = 0;
  Cycle end = 0;
  std::array<Transfer, 3> received;
  Transfer sent;
  bool configures = false;  ///< It wrote a register of the router, which holds from `start` + 1.
};

/// A router has sent the head wavelet of a buffer out through a port.
struct Copy {
  Coord pe;
  Cycle cycle = 0;
  Port port = Port::core;
  BufferId from = no_buffer;
  BufferId to = no_buffer;  ///< None if it left the fabric or was dropped.
  Color color{};            ///< As it left.
  int cable = -1;           ///< If it left along one. The cable's Feeds come in the same order.
  bool filtered = false;    ///< It was for the core, and a filter dropped it.
};

/// A router makes one wavelet of the heads of several buffers. That becomes the head of the last,
/// and the others are released.
struct Merger {
  Cycle cycle = 0;
  std::span<const BufferId> buffers;
};

/// The head wavelet of a router's buffer has gone everywhere that it should, and frees its slot.
struct Release {
  Cycle cycle = 0;
  BufferId buffer = no_buffer;
  bool turned_switch = false;  ///< Or tore a color down.
};

/// A word of a host's stream, or a wavelet from a cable, has been put on a link.
struct Feed {
  Cycle arrival = 0;
  BufferId buffer = no_buffer;
  int cable = -1;
};

/// The host acts next at `until`, and nothing moves from `from` on. If the fabric is not at rest,
/// `from` is 0: nothing that it did has set the time.
struct HostGap {
  Cycle from = 0;
  Cycle until = 0;
};

/// How many slots of one of a core's queues were taken, at a moment when that may be the most.
struct Level {
  BufferId buffer = no_buffer;
  int wavelets = 0;
};

struct PhasePass {
  Coord pe;
  int thread = 0;
  int phase = 0;  ///< Indexes Kernel::phases.
  Cycle start = 0;
  Cycle end = 0;
};

class Observer {
 public:
  virtual ~Observer() = default;

  /// Forget all: a run with a fault is made twice. The buffers are there until end() returns.
  virtual void begin(std::span<const BufferSite> buffers) = 0;
  virtual void end(Cycle cycles) = 0;

  virtual void on_interval(const Interval& /*interval*/) {}
  virtual void on_gap(const Gap& /*gap*/) {}
  virtual void on_turn(const Turn& /*turn*/) {}
  virtual void on_copy(const Copy& /*copy*/) {}
  virtual void on_merger(const Merger& /*merger*/) {}
  virtual void on_release(const Release& /*release*/) {}
  virtual void on_feed(const Feed& /*feed*/) {}
  virtual void on_host_gap(const HostGap& /*gap*/) {}
  virtual void on_level(const Level& /*level*/) {}
  virtual void on_phase(const PhasePass& /*pass*/) {}
};

}  // namespace weft
