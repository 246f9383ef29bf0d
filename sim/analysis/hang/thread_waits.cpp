// Waits within a core: what a thread lacks, and which thread could do what is wanted.
#include <algorithm>
#include <functional>
#include <tuple>

#include "analysis/hang/waits.hpp"

namespace weft::analysis {

/// Only the start of a task would wake it, and no socket starts one.
bool Waits::is_dormant(const Waiter& thread) const {
  const Activity activity = thread_of(thread).activity;
  if (activity != Activity::join) return activity == Activity::rest;
  for (std::uint8_t index = 0; const ThreadState& other : fabric_.state_at(thread.pe).threads) {
    const Waiter child{.pe = thread.pe, .thread = index++};
    if (other.parent == thread.thread && !is_dormant(child)) return false;
  }
  return true;
}

/// From the last, so that a branch is picked before the parent that waits for it.
template <class Test>
std::optional<Waiter> Waits::find_thread(Coord pe, const Test& test) {
  const std::vector<ThreadState>& threads = fabric_.state_at(pe).threads;
  std::optional<Waiter> found;
  for (auto index = std::ssize(threads) - 1; index >= 0; --index) {
    if (!test(prospects_.of(*image_.kernel_at(pe), threads[index]))) continue;
    found = Waiter{.pe = pe, .thread = static_cast<std::uint8_t>(index)};
    if (!is_dormant(*found)) break;
  }
  return found;
}

Waits::Next Waits::after_thread(const Waiter& waiter) {
  const Coord pe = waiter.pe;
  const ThreadState& thread = thread_of(waiter);
  if (thread.activity == Activity::wavelet || thread.activity == Activity::room) {
    const Color color = color_awaited(waiter);
    if (thread.sends) return Waiter{Waiter::Kind::drain, pe, Port::core, color};
    if (image_.kind_at(pe).rewrites.recolors_inputs() &&
        fabric_.reader(pe, color) != thread.channel)
      return DeadEnd{DeadEnd::Kind::shadowed, pe, Port::core, color, true};
    return Waiter{Waiter::Kind::supply, pe, Port::core, color};
  }
  if (thread.activity == Activity::fifo) {
    return thread_serving(
        {.kind = DeadEnd::Kind::fifo, .pe = pe, .supply = !thread.sends, .fifo = thread.channel});
  }
  const std::vector<ThreadState>& threads = fabric_.state_at(pe).threads;
  const auto waiter_of = [&](const ThreadState& other) {
    return Waiter{.pe = pe, .thread = static_cast<std::uint8_t>(&other - threads.data())};
  };
  return waiter_of(*std::ranges::min_element(threads, {}, [&](const ThreadState& other) {
    return std::tuple(other.parent != waiter.thread, other.at_rest, is_dormant(waiter_of(other)));
  }));
}

bool Waits::serves(const Prospect& prospect, const DeadEnd& wanted) const {
  const Prospect::Channels& channels = wanted.supply ? prospect.gives : prospect.takes;
  if (wanted.fifo >= 0) return channels.fifos.contains(wanted.fifo);
  const TileKind& kind = image_.kind_at(wanted.pe);
  return std::ranges::any_of(channels.sockets, [&](int socket) {
    if (!wanted.supply && kind.rewrites.recolors_inputs())
      return socket == fabric_.reader(wanted.pe, wanted.color);
    const Socket& declared = image_.kernels[kind.kernel].sockets[socket];
    return (wanted.supply ? declared.output : declared.input) &&
           color_of(kind, fabric_.state_at(wanted.pe), socket, wanted.supply) == wanted.color;
  });
}

Waits::Next Waits::task_serving(DeadEnd wanted) const {
  const Coord pe = wanted.pe;
  // The host waits for the end of a task, whatever that does.
  if (wanted.kind == DeadEnd::Kind::host && is_in_task(*image_.kernel_at(pe), fabric_.state_at(pe)))
    return Waiter{.pe = pe};
  const Holdup& holdup = fabric_.holdup(pe, wanted.deed());
  // Of the threads at rest, only a microthread that is blocked can be doing anything.
  if (holdup.thread && !fabric_.state_at(pe).threads[*holdup.thread].at_rest)
    return Waiter{.pe = pe, .thread = static_cast<std::uint8_t>(*holdup.thread)};
  if (const std::optional<int> task = holdup.data_task) {
    const auto color = static_cast<Color>(image_.kernel_at(pe)->tasks[*task].socket);
    return Waiter{Waiter::Kind::task, pe, Port::core, color, static_cast<std::uint8_t>(*task)};
  }
  if (wanted.kind == DeadEnd::Kind::gone_past && holdup.steps.empty() && !holdup.thread)
    wanted.kind = DeadEnd::Kind::no_socket;
  return wanted;
}

Waits::Next Waits::thread_serving(DeadEnd wanted) {
  if (image_.by_compass) return task_serving(wanted);
  const auto is_served = [&](const Prospect& prospect) { return serves(prospect, wanted); };
  if (const std::optional<Waiter> thread = find_thread(wanted.pe, is_served)) {
    if (!is_dormant(*thread)) return *thread;
    wanted.kind = DeadEnd::Kind::dormant;
    return wanted;
  }
  const Kernel* kernel = image_.kernel_at(wanted.pe);
  const auto serves_from = [&](int pc) { return is_served(prospects_.from(*kernel, pc)); };
  if (wanted.fifo >= 0 ||
      (kernel != nullptr &&
       (serves_from(0) || std::ranges::any_of(kernel->thread_entries, serves_from))))
    return wanted;
  // Another color for a queue would help only if the kernel sends on some socket.
  const auto sends = [](const Socket& socket) { return socket.output.has_value(); };
  const bool recolors = wanted.supply && kernel != nullptr &&
                        image_.kind_at(wanted.pe).rewrites.recolors_outputs() &&
                        std::ranges::any_of(kernel->sockets, sends);
  wanted.kind = recolors ? DeadEnd::Kind::no_queue : DeadEnd::Kind::no_socket;
  return wanted;
}

Waits::Next Waits::handler_of(Coord pe) {
  const auto thread = find_thread(pe, std::mem_fn(&Prospect::takes_teardowns));
  if (thread && !is_dormant(*thread)) return *thread;
  return DeadEnd{DeadEnd::Kind::notices, pe};
}

std::optional<Mender> Waits::mender(const DeadEnd& end) {
  const auto write_in = [&](const Prospect& prospect) {
    return end.is_of_route()          ? prospect.writes_route[number(end.color)]
           : end.is_of_output_queue() ? prospect.recolors_output
           : end.is_of_queue()        ? prospect.recolors_input
                                      : nullptr;
  };
  const std::optional<Waiter> thread = find_thread(end.pe, [&](const Prospect& prospect) {
    return end.kind == DeadEnd::Kind::half_packet ? serves(prospect, end)
                                                  : write_in(prospect) != nullptr;
  });
  if (!thread) return std::nullopt;
  return Mender{*thread, write_in(prospects_.of(*image_.kernel_at(end.pe), thread_of(*thread)))};
}

}  // namespace weft::analysis
