// Where a chain of waits ends: a PE that will not do what is wanted of it.
#pragma once

#include <cstdint>

#include "analysis/tasks/deeds.hpp"
#include "base/geometry.hpp"
#include "base/ids.hpp"

namespace weft::analysis {

struct DeadEnd {
  enum class Kind : std::uint8_t {
    // Writing the color's route could mend these.
    no_route,      ///< No rule of the router, in any position, passes the color through `port`.
    switched,      ///< One does, but the switch stands elsewhere.
    unconfigured,  ///< The color's route is left to the kernel, which has not written it.
    torn_down,
    // Giving a queue another color could mend these.
    no_queue,  ///< The kernel recolors its queues, and none has the color.
    shadowed,  ///< Several input queues have it, and another one gets its wavelets.

    outside,      ///< The route takes the color from beyond `port`, where there is no PE.
    no_socket,    ///< The PE has no code, or its code never uses the color that way.
    gone_past,    ///< Its threads have ended, or can no longer reach a use of the color.
    dormant,      ///< Only a task could use the color, and nothing starts it.
    fifo,         ///< No thread can reach a push to, or a pop from, the FIFO `fifo`.
    notices,      ///< The queue of teardowns is full, and the handler will take no more.
    no_mp,        ///< The color carries packets, which this router does not forward.
    no_packet,    ///< None is on its way to this PE.
    half_packet,  ///< The core has sent fewer words than its last header promised.
    host,         ///< It will not let the host give it the next command.
  };
  Kind kind = Kind::no_route;
  Coord pe;
  Port port = Port::core;
  Color color{};
  bool supply = false;  ///< It was wanted to send, rather than to take.
  int fifo = -1;

  bool is_of_route() const { return kind <= Kind::torn_down; }
  bool is_of_queue() const { return kind == Kind::no_queue || kind == Kind::shadowed; }
  bool is_of_output_queue() const { return kind == Kind::no_queue && supply; }

  /// What a kernel that runs tasks would have to do.
  Deed deed() const {
    if (kind == Kind::host) return {Deed::Kind::free_host};
    if (is_of_route()) return {Deed::Kind::write_route, number(color)};
    if (fifo >= 0) return {supply ? Deed::Kind::push : Deed::Kind::pop, fifo};
    return {supply ? Deed::Kind::send : Deed::Kind::receive, number(color)};
  }

  friend auto operator<=>(const DeadEnd&, const DeadEnd&) = default;
};

}  // namespace weft::analysis
