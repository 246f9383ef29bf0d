#include "analysis/hang/waits.hpp"

#include <algorithm>

#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

using Buffer = BufferState::Kind;

bool is_full(const BufferState* buffer) {
  return buffer != nullptr && buffer->count == buffer->capacity;
}

std::uint64_t key_of(const Image& image, const Waiter& waiter) {
  const unsigned which = waiter.kind == Waiter::Kind::thread ? waiter.thread : number(waiter.color);
  return image.kind_of.index(waiter.pe) << 16 | static_cast<unsigned>(waiter.kind) << 12 |
         number(waiter.port) << 8 | which;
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
  return std::ranges::any_of(instruction.sources(), is_wanted);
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

std::vector<Cause> Waits::find_causes() {
  std::vector<Cause> causes;
  for_each_coord(image_.kind_of, [&](Coord pe) {
    for (std::uint8_t index = 0; const ThreadState& thread : snapshot_.at(pe).threads) {
      const Waiter start{.pe = pe, .thread = index++};
      if (thread.at_rest || thread.activity == Activity::join) continue;
      const std::size_t found = follow(start, causes);
      std::vector<Coord>& held = causes[found].held;
      if (held.empty() || held.back() != pe) held.push_back(pe);
    }
  });
  return causes;
}

std::size_t Waits::follow(const Waiter& start, std::vector<Cause>& causes) {
  const std::size_t fresh = causes.size();
  std::vector<Waiter> path;
  std::ptrdiff_t nearest = 0;  // The last thread on the path that is stuck.
  Next at = start;
  for (; const auto* waiter = std::get_if<Waiter>(&at); at = next(path.back())) {
    const auto [entry, is_new] = cause_of_.try_emplace(key_of(image_, *waiter), fresh);
    if (!is_new) {
      const std::size_t found = entry->second;
      if (found == fresh)
        causes.push_back({.chain = {std::ranges::find(path, *waiter), path.end()}});
      for (const Waiter& passed : path) cause_of_[key_of(image_, passed)] = found;
      return found;
    }
    if (waiter->kind == Waiter::Kind::thread && !thread_of(*waiter).at_rest)
      nearest = std::ssize(path);
    path.push_back(*waiter);
  }
  causes.push_back({std::get<DeadEnd>(at), {path.begin() + nearest, path.end()}});
  return fresh;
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
    if (instruction.transfers()) entry->second.push_back(&instruction);
    if (has_code_target(instruction.op)) open.push_back(instruction.target);
    if (may_go_on(instruction)) open.push_back(at + 1);
  }
  return entry->second;
}

}  // namespace weft::analysis
