// Who waits for whom, once nothing can move: one step along the routes at a time.
//
// A route is not the end of the matter if the kernel can rewrite it. A wavelet at a color that is
// not configured yet waits for the thread that would configure it, and the cause lies wherever that
// thread's wait ends. Only if no such thread is stuck, or if its wait leads back here, is the color
// itself the cause. The same goes for the color of a queue, and for the rest of a packet.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <variant>

#include "analysis/hang/live_fabric.hpp"
#include "analysis/hang/prospects.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {

/// Something that cannot go on.
struct Waiter {
  enum class Kind : std::uint8_t {
    thread,  ///< TileState::threads[`thread`].
    supply,  ///< The router has nothing to send out of `port` on `color`.
    drain,   ///< The router cannot pass on what came in through `port` on `color`.
    task,    ///< Kernel::tasks[`thread`] lacks a wavelet on `color`, and something waits for it.
    host,    ///< The host cannot give the PE its next command.
  };
  Kind kind = Kind::thread;
  Coord pe;
  Port port = Port::core;
  Color color{};
  std::uint8_t thread = 0;

  bool is_in_router() const { return kind == Kind::supply || kind == Kind::drain; }

  friend auto operator<=>(const Waiter&, const Waiter&) = default;
};

/// A cause of a deadlock: where chains of waits end, or close into a circle.
struct Cause {
  std::optional<DeadEnd> dead_end;
  /// Without a dead end, the circle in order. With one, the way there from the nearest thread that
  /// is stuck or data task that is awaited, or without either from the start.
  std::vector<Waiter> chain;
  std::vector<Coord> held;  ///< The PEs with a thread that waits on it, however indirectly.
  bool is_awaited = false;  ///< It holds up one of those that the search was asked about.
};

/// A thread that would clear a dead end, if only it went on.
struct Mender {
  Waiter thread;
  const Instruction* write = nullptr;  ///< Of the register. None for the rest of a packet.
};

class Waits {
 public:
  explicit Waits(const LiveFabric& fabric)
      : fabric_(fabric), image_(fabric.image()), prospects_(image_.machine) {}

  /// Follows `awaited`, and then every thread that is not at rest. The order is that of the first
  /// PE held by each. Call it once.
  std::vector<Cause> find_causes(const std::vector<Waiter>& awaited = {});

  const ThreadState& thread_of(const Waiter& waiter) const {
    return fabric_.state_at(waiter.pe).threads[waiter.thread];
  }
  /// Of a thread that waits on a socket.
  Color color_awaited(const Waiter& waiter) const {
    const ThreadState& thread = thread_of(waiter);
    return color_of(image_.kind_at(waiter.pe), fabric_.state_at(waiter.pe), thread.channel,
                    thread.sends);
  }
  std::optional<Mender> mender(const DeadEnd& end);

 private:
  using Next = std::variant<Waiter, DeadEnd>;

  // waits.cpp
  /// Follows the waits from `start` to their cause, which is added if it is new, and returns its
  /// index. Each waiter on the way is remembered, so a whole search visits it once.
  std::size_t follow(const Waiter& start, std::vector<Cause>& causes);
  Cause cause_of_circle(std::vector<Waiter> circle);
  Cause cause_at(const DeadEnd& end, const std::vector<Waiter>& path) const;
  /// What this one waits for. Where several could serve it, one is picked.
  Next next(const Waiter& waiter);
  /// As `next`, but it stops at a dead end that a thread could mend.
  Next step(const Waiter& waiter);
  bool is_worth_following(const Waiter& mender) const;

  // thread_waits.cpp
  Next after_thread(const Waiter& waiter);
  /// The thread that could still use a socket or FIFO in the way that `wanted` says.
  Next thread_serving(DeadEnd wanted);
  /// Likewise, in a kernel that runs only tasks.
  Next task_serving(DeadEnd wanted) const;
  bool serves(const Prospect& prospect, const DeadEnd& wanted) const;
  /// Of the threads whose prospect passes the test, the likeliest to get there.
  template <class Test>
  std::optional<Waiter> find_thread(Coord pe, const Test& test);
  bool is_dormant(const Waiter& thread) const;
  Next handler_of(Coord pe);

  // route_waits.cpp
  Next after_supply(const Waiter& waiter);
  Next after_drain(const Waiter& waiter);
  /// For a rule that combines wavelets, what keeps one of them from coming, if anything does.
  std::optional<Next> missing_part(Coord pe, const RuleRef& rule);
  /// What keeps wavelets from coming in through a port.
  Next source_of(Coord pe, Port port, Color color);
  /// What keeps a wavelet from going out through a port, if anything does.
  std::optional<Next> blocker_of(Coord pe, Port port, Color color);

  // packet_waits.cpp
  Next after_packet_supply(const Waiter& waiter);
  Next after_packet_drain(const Waiter& waiter);
  void find_stuck_packets();

  const LiveFabric& fabric_;
  const Image& image_;
  Prospects prospects_;
  std::unordered_map<std::uint64_t, std::size_t> cause_of_;  ///< By the key of a waiter.
  /// Buffers that hold packets, by color and destination: none where that cannot be seen.
  std::map<std::pair<Color, std::optional<Coord>>, Waiter> stuck_packets_;
};

}  // namespace weft::analysis
