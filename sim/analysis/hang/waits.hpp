// Who waits for whom, once nothing can move: one step along the static routes at a time.
#pragma once

#include <cstdint>
#include <map>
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

class Waits {
 public:
  Waits(const Image& image, const Snapshot& snapshot) : image_(image), snapshot_(snapshot) {}

  /// What this one waits for. Where several could serve it, one is picked.
  std::variant<Waiter, DeadEnd> next(const Waiter& waiter);

  const ThreadState& thread_of(const Waiter& waiter) const {
    return snapshot_.at(waiter.pe).threads[waiter.thread];
  }
  /// Null if it is empty.
  const BufferState* buffer(Coord pe, BufferState::Kind kind, Port port, Color color) const;
  int position(Coord pe, const Route& route) const;

 private:
  using Next = std::variant<Waiter, DeadEnd>;

  Next after_thread(const Waiter& waiter);
  Next after_supply(const Waiter& waiter);
  Next after_drain(const Waiter& waiter);
  /// The thread that could still use a socket or FIFO in the way that `wanted` says.
  Next thread_serving(DeadEnd wanted);
  const std::vector<const Instruction*>& reachable_transfers(const Kernel& kernel, int pc);

  const Image& image_;
  const Snapshot& snapshot_;
  std::map<const Instruction*, std::vector<const Instruction*>> reachable_;
};

}  // namespace weft::analysis
