// Who waits for whom, once nothing can move: one step along the static routes at a time.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <variant>

#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"

namespace weft::analysis {

/// Something that cannot go on.
struct Waiter {
  enum class Kind : std::uint8_t {
    thread,  ///< TileState::threads[`thread`].
    supply,  ///< The router has nothing to send out of `port` on `color`.
    drain,   ///< The router cannot pass on what came in through `port` on `color`.
  };
  Kind kind = Kind::thread;
  Coord pe;
  Port port = Port::core;
  Color color{};
  std::uint8_t thread = 0;

  friend auto operator<=>(const Waiter&, const Waiter&) = default;
};

/// Where a chain of waits ends: a PE that will never do what is wanted of it.
struct DeadEnd {
  enum class Kind : std::uint8_t {
    no_route,   ///< No rule of the router, in any position, passes the color through `port`.
    switched,   ///< One does, but the switch stands elsewhere.
    outside,    ///< The route takes the color from beyond `port`, where there is no PE.
    no_socket,  ///< The PE has no code, or its code never uses the color that way.
    gone_past,  ///< Its threads have ended, or can no longer reach a use of the color.
    fifo,       ///< No thread can reach a push to, or a pop from, the FIFO `fifo`.
  };
  Kind kind = Kind::no_route;
  Coord pe;
  Port port = Port::core;
  Color color{};
  bool supply = false;  ///< It was wanted to send, rather than to take.
  int fifo = -1;
};

/// A cause of a deadlock: where chains of waits end, or close into a circle.
struct Cause {
  std::optional<DeadEnd> dead_end;
  /// Without a dead end, the circle in order. With one, the way there from the nearest thread that
  /// is stuck.
  std::vector<Waiter> chain;
  std::vector<Coord> held;  ///< The PEs with a thread that waits on it, however indirectly.
};

class Waits {
 public:
  Waits(const Image& image, const Snapshot& snapshot) : image_(image), snapshot_(snapshot) {}

  /// Follows every thread that is not at rest. The order is that of the first PE held by each.
  /// Call it once.
  std::vector<Cause> find_causes();

  const ThreadState& thread_of(const Waiter& waiter) const {
    return snapshot_.at(waiter.pe).threads[waiter.thread];
  }
  /// Null if it is empty.
  const BufferState* buffer(Coord pe, BufferState::Kind kind, Port port, Color color) const;
  int position(Coord pe, const Route& route) const;

 private:
  using Next = std::variant<Waiter, DeadEnd>;

  /// Follows the waits from `start` to their cause, which is added if it is new, and returns its
  /// index. Each waiter on the way is remembered, so a whole search visits it once.
  std::size_t follow(const Waiter& start, std::vector<Cause>& causes);

  /// What this one waits for. Where several could serve it, one is picked.
  Next next(const Waiter& waiter);
  Next after_thread(const Waiter& waiter);
  Next after_supply(const Waiter& waiter);
  Next after_drain(const Waiter& waiter);
  /// The thread that could still use a socket or FIFO in the way that `wanted` says.
  Next thread_serving(DeadEnd wanted);
  const std::vector<const Instruction*>& reachable_transfers(const Kernel& kernel, int pc);

  const Image& image_;
  const Snapshot& snapshot_;
  std::map<const Instruction*, std::vector<const Instruction*>> reachable_;
  std::unordered_map<std::uint64_t, std::size_t> cause_of_;  ///< By the key of a waiter.
};

}  // namespace weft::analysis
