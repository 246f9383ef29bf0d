#include "analysis/hang/waits.hpp"

#include <algorithm>
#include <optional>

#include "fabric/core/frame.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

using Buffer = BufferState::Kind;

bool is_full(const BufferState* buffer) {
  return buffer != nullptr && buffer->count == buffer->capacity;
}

bool may_jump(Op op) {
  return op == Op::jump || op == Op::jump_if_zero || op == Op::enter_range ||
         op == Op::step_range || op == Op::fork || op == Op::spawn;
}

bool may_go_on(const Instruction& instruction) {
  const bool endless =
      instruction.op == Op::step_range && instruction.b.kind == Operand::Kind::none;
  return instruction.op != Op::jump && instruction.op != Op::end && !endless;
}

bool serves(const Instruction& instruction, const TileKind& kind, const DeadEnd& wanted) {
  const auto is_wanted = [&](const Operand& operand) {
    if (wanted.fifo >= 0)
      return operand.kind == Operand::Kind::fifo && operand.value == wanted.fifo;
    return operand.kind == Operand::Kind::socket &&
           kind.socket_colors[operand.value] == wanted.color;
  };
  if (wanted.supply) return is_wanted(instruction.destination) && instruction.op != Op::flip;
  return is_wanted(instruction.a) || is_wanted(instruction.b) || is_wanted(instruction.c);
}

}  // namespace

const BufferState* Waits::buffer(Coord pe, BufferState::Kind kind, Port port, Color color) const {
  const std::vector<BufferState>& buffers = snapshot_.at(pe).buffers;
  const auto found = std::ranges::find_if(buffers, [&](const BufferState& held) {
    return held.kind == kind && held.port == port && held.color == color;
  });
  return found == buffers.end() ? nullptr : &*found;
}

int Waits::position(Coord pe, const Route& route) const {
  const std::vector<SwitchState>& switches = snapshot_.at(pe).switches;
  const auto found = std::ranges::find(switches, route.color, &SwitchState::color);
  return found == switches.end() ? 0 : found->position;
}

Waits::Next Waits::next(const Waiter& waiter) {
  if (waiter.kind == Waiter::Kind::thread) return after_thread(waiter);
  return waiter.kind == Waiter::Kind::supply ? after_supply(waiter) : after_drain(waiter);
}

Waits::Next Waits::after_thread(const Waiter& waiter) {
  const ThreadState& thread = thread_of(waiter);
  if (thread.activity == Activity::wavelet || thread.activity == Activity::room) {
    return Waiter{thread.sends ? Waiter::Kind::drain : Waiter::Kind::supply, waiter.pe, Port::core,
                  image_.kind_at(waiter.pe).socket_colors[thread.channel]};
  }
  if (thread.activity == Activity::fifo) {
    return thread_serving({.kind = DeadEnd::Kind::fifo,
                           .pe = waiter.pe,
                           .supply = !thread.sends,
                           .fifo = thread.channel});
  }
  const std::vector<ThreadState>& threads = snapshot_.at(waiter.pe).threads;
  const auto child = std::ranges::min_element(threads, {}, [&](const ThreadState& other) {
    return std::pair(other.parent != waiter.thread, other.at_rest);
  });
  return Waiter{.pe = waiter.pe, .thread = static_cast<std::uint8_t>(child - threads.begin())};
}

Waits::Next Waits::after_supply(const Waiter& waiter) {
  DeadEnd end{.pe = waiter.pe, .port = waiter.port, .color = waiter.color, .supply = true};
  std::optional<Next> found;
  for (const RuleRef& rule : rules_emitting(image_.kind_at(waiter.pe), waiter.port, waiter.color)) {
    if (rule.position != position(waiter.pe, *rule.route)) {
      end.kind = DeadEnd::Kind::switched;
      continue;
    }
    const Color color = rule.arriving_color();
    for (const Port port : all_ports) {
      if (!rule.rule().inputs.has(port)) continue;
      // A wavelet that is here and does not come out is held by another branch of its multicast.
      if (buffer(waiter.pe, port == Port::core ? Buffer::output : Buffer::link, port, color) !=
          nullptr) {
        return Waiter{Waiter::Kind::drain, waiter.pe, port, color};
      }
      if (found && std::holds_alternative<Waiter>(*found)) continue;
      if (port == Port::core) {
        found = thread_serving({DeadEnd::Kind::gone_past, waiter.pe, port, color, true});
      } else if (is_open(image_, waiter.pe, port)) {
        found = DeadEnd{DeadEnd::Kind::outside, waiter.pe, port, color, true};
      } else {
        found = Waiter{Waiter::Kind::supply, neighbor(waiter.pe, port), opposite(port), color};
      }
    }
  }
  return found.value_or(end);
}

Waits::Next Waits::after_drain(const Waiter& waiter) {
  DeadEnd end{.pe = waiter.pe, .port = waiter.port, .color = waiter.color};
  for (const RuleRef& rule :
       rules_accepting(image_.kind_at(waiter.pe), waiter.port, waiter.color)) {
    if (rule.position != position(waiter.pe, *rule.route)) {
      end.kind = DeadEnd::Kind::switched;
      continue;
    }
    const Color color = rule.route->color;
    for (const Port port : all_ports) {
      const Coord taker = neighbor(waiter.pe, port);
      if (!rule.rule().outputs.has(port) || !image_.kind_of.contains(taker)) continue;
      if (port == Port::core) {
        if (is_full(buffer(taker, Buffer::input, port, color))) {
          return thread_serving({DeadEnd::Kind::gone_past, taker, port, color, false});
        }
      } else if (is_full(buffer(taker, Buffer::link, opposite(port), color))) {
        return Waiter{Waiter::Kind::drain, taker, opposite(port), color};
      }
    }
  }
  return end;
}

Waits::Next Waits::thread_serving(DeadEnd wanted) {
  const TileKind& kind = image_.kind_at(wanted.pe);
  const auto reaches_a_use = [&](int pc) {
    return std::ranges::any_of(reachable_transfers(image_.kernels[kind.kernel], pc),
                               [&](const Instruction* use) { return serves(*use, kind, wanted); });
  };
  if (wanted.fifo < 0 && (kind.kernel < 0 || !reaches_a_use(0))) {
    wanted.kind = DeadEnd::Kind::no_socket;
    return wanted;
  }
  // From the last, so that a branch is picked before the parent that waits for it.
  const std::vector<ThreadState>& threads = snapshot_.at(wanted.pe).threads;
  for (auto thread = std::ssize(threads) - 1; thread >= 0; --thread) {
    if (reaches_a_use(threads[thread].pc)) {
      return Waiter{.pe = wanted.pe, .thread = static_cast<std::uint8_t>(thread)};
    }
  }
  return wanted;
}

const std::vector<const Instruction*>& Waits::reachable_transfers(const Kernel& kernel, int pc) {
  const auto [entry, is_new] = reachable_.try_emplace(&kernel.code[pc]);
  if (!is_new) return entry->second;
  std::vector<bool> seen(kernel.code.size());
  for (std::vector<int> open{pc}; !open.empty();) {
    const int at = open.back();
    open.pop_back();
    if (at < 0 || at >= std::ssize(seen) || seen[at]) continue;
    seen[at] = true;
    const Instruction& instruction = kernel.code[at];
    if (std::ranges::any_of(fabric::operands_of(instruction), &Operand::is_channel)) {
      entry->second.push_back(&instruction);
    }
    if (may_jump(instruction.op)) open.push_back(instruction.target);
    if (may_go_on(instruction)) open.push_back(at + 1);
  }
  return entry->second;
}

}  // namespace weft::analysis
