// Gives a queue to each socket that the code uses.
#pragma once

#include <compare>
#include <map>
#include <vector>

#include "image/kernel.hpp"
#include "languages/tungsten/tree/tree.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

/// One direction of one socket.
struct QueueUse {
  int socket = 0;
  bool sends = false;

  friend auto operator<=>(const QueueUse&, const QueueUse&) = default;
};
/// Not those of the sockets that its descriptors may name.
std::vector<QueueUse> queue_uses(const Instruction& instruction, const Kernel& kernel);

/// The sockets that a descriptor names, each with a place where it is given one.
using DescribedSockets = std::map<int, Span>;

/// Fills in the queues of the kernel's sockets and its budget of queues. Pinned sockets are served
/// first, and then the rest in order of declaration. Throws Error.
void assign_queues(const std::vector<SocketDeclaration>& sockets, const DescribedSockets& described,
                   const MachineSpec& machine, Kernel& kernel);

}  // namespace weft::tungsten
