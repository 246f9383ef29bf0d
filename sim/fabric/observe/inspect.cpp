#include "fabric/observe/inspect.hpp"

#include <algorithm>
#include <bit>

#include "fabric/core/configuration.hpp"
#include "fabric/core/gates.hpp"
#include "fabric/router/router.hpp"

namespace weft::fabric {
namespace {

void count_elements(const Decoded& instruction, const Thread& thread, const Frame& frame,
                    ThreadState& state) {
  const LoopNest nest = resolve(instruction, frame, 1);
  state.done = thread.elements_done(nest, frame);
  state.total = nest.endless ? -1 : nest.elements();
}

/// A scalar transfer is counted by the range loop round it, if each pass makes it exactly once.
void count_passes(const Frame& frame, ThreadState& state) {
  const std::vector<Instruction>& code = frame.kernel().code;
  const auto here = code.begin() + state.pc;
  const auto step = std::find_if(here, code.end(), [&](const Instruction& later) {
    return later.op == Op::step_range && later.target <= state.pc;
  });
  if (step == code.end() || step->target == 0 || step->b.kind == Operand::Kind::none) return;
  const auto body = code.begin() + step->target;
  const Instruction& enter = body[-1];
  const auto spoils_count = [&](const Instruction& other) {
    const Operand& channel = here->a.is_channel() ? here->a : here->destination;
    const Operand& like = here->a.is_channel() ? other.a : other.destination;
    return other.op == Op::jump || other.op == Op::jump_if_zero ||
           (&other != &*here && like == channel);
  };
  if (enter.op != Op::enter_range || enter.a.kind != Operand::Kind::immediate ||
      std::any_of(body, step, spoils_count))
    return;
  state.done = frame.integer(step->destination) - frame.integer(enter.a);
  state.total = frame.integer(step->b) - frame.integer(enter.a);
}

/// It is said to rest on the socket of the first task that a wavelet could start.
void describe_wait_for_task(Tile& tile, const Decoded& next_task, ThreadState& state) {
  if (!is_horizon(Gates(tile).any_task_ready(next_task))) return;
  state.at_rest = true;
  state.activity = Activity::rest;
  for (const int index : SetBits{Gates(tile).candidate_tasks(next_task)}) {
    const Task& task = tile.kernel().tasks[index];
    if (task.trigger != Task::Trigger::wavelet || Gates(tile).task_ready(index) == not_by_waiting)
      continue;
    state.activity = Activity::wavelet;
    state.channel = task.socket;
    return;
  }
}

void describe_operation(Tile& tile, int id, ThreadState& state) {
  const Kernel& kernel = tile.kernel();
  const Latch& latch = tile.latch(id);
  state.done = latch.done;
  state.total = latch.total;
  state.actions = {latch.on_end, latch.on_control};
  if (kernel.is_microthread(id))
    state.microthread = static_cast<std::int8_t>(id - kernel.first_microthread);
  for (int i = 0; i < std::ssize(latch.courses); ++i) {
    const Course& course = latch.courses[i];
    if (!course.is_channel()) continue;
    (course.is_socket() ? state.sockets : state.fifos)[i] =
        static_cast<std::int16_t>(channel_of(course, kernel).value);
  }
  if (Gates(tile).is_blocked(id)) state.activity = Activity::rest;
}

bool waits_on_packed(const Latch& latch, const ThreadState& state) {
  if (state.activity != Activity::wavelet && state.activity != Activity::room) return false;
  for (std::size_t i = 0; i < state.sockets.size(); ++i) {
    if (state.sockets[i] == state.channel && (i == 0) == state.sends)
      return latch.courses[i].has(vector_descriptor::packed);
  }
  return false;
}

ThreadState describe_thread(Tile& tile, int id) {
  const Thread& thread = tile.threads()[id];
  const Decoded& instruction = Threads(tile).instruction(id);
  const Frame frame = tile.frame();
  ThreadState state{.pc = thread.pc, .is_handler = tile.kernel().is_handler(id)};
  if (thread.parent >= 0) {
    state.parent = std::popcount(tile.core().alive & (thread_bit(thread.parent) - 1));
  }
  if (instruction.loop != nullptr) count_elements(instruction, thread, frame, state);
  if (instruction.loop == nullptr && instruction.transfers()) count_passes(frame, state);
  const bool operates = Threads(tile).operates(id);
  if (operates) describe_operation(tile, id, state);
  if (instruction.op == Op::next_task) {
    describe_wait_for_task(tile, instruction, state);
  } else if (instruction.op == Op::join && thread.children > 0) {
    state.activity = Activity::join;
    state.at_rest = true;
    for (const int other : SetBits{tile.core().alive}) {
      if (tile.threads()[other].parent == id) state.at_rest &= describe_thread(tile, other).at_rest;
    }
  } else if (operates || instruction.gated(thread.in_elements())) {
    const Gates gates(tile);
    gates.for_each_need_of(id, [&](const Need& need) {
      if (state.activity != Activity::running || !is_horizon(need.ready)) return;
      state.activity = need.wait();
      state.sends = need.sends;
      state.channel = need.channel.value;
    });
    state.at_rest = gates.at_rest(id, never);
    state.is_packed = operates && waits_on_packed(tile.latch(id), state);
  }
  return state;
}

void describe_router(Tile& tile, TileState& state) {
  const Floorplan& floor = *tile.plan->floor;
  const TileKind& kind = *floor.kind;
  state.torn_down = tile.router.torn_down;
  ColorSet routed = kind.rewrites.routes;
  for (const Route& route : kind.routes) routed |= color_bit(route.color);
  for (const int index : SetBits{routed}) {
    const auto color = static_cast<Color>(index);
    const RouteSetting& route = tile.routes()[index];
    const auto position = static_cast<std::uint8_t>(tile.router.switches.position(color));
    if (route.is_switch()) state.switches.push_back({color, position});
    if (route != floor.painted[index]) state.routes.push_back({color, route});
  }
  state.filters.assign(tile.filters(), tile.filters() + kind.filters.size());
  for (const Junction& junction : std::span(tile.junctions(), std::popcount(kind.packet_colors))) {
    std::ranges::copy_if(junction.from, std::back_inserter(state.packets), &PacketState::left);
  }
  for (int socket = 0; kind.rewrites.recolors() && socket < std::ssize(kind.socket_colors);
       ++socket) {
    state.sockets.push_back(colors_of_socket(tile, socket));
  }
}

void describe_tasks(Tile& tile, TileState& state) {
  const TaskBits& tasks = tile.tasks();
  state.active_tasks = tasks.active;
  state.blocked_tasks = tasks.blocked;
  state.started_tasks = tasks.started;
  state.latest_task = tasks.latest;
  const HostPort& host = tile.kernel().host;
  if (host.task >= 0 && (tasks.started >> host.task & 1) != 0)
    state.latest_launch = *tile.frame().at(host.mailbox + mailbox::function);
}

void describe_sends(Tile& tile, TileState& state) {
  const Kernel& kernel = tile.kernel();
  for (int socket = 0; !kernel.operations.empty() && socket < std::ssize(kernel.sockets);
       ++socket) {
    if (!kernel.sockets[socket].output) continue;
    const std::int32_t pc = tile.queue(tile.sockets()[socket].output).sender_pc;
    if (pc >= 0) state.last_sends.push_back({socket, pc});
  }
}

}  // namespace

BufferState describe(Tile& tile, const Buffer& buffer) {
  BufferState state = buffer.empty;
  state.count = tile.queue(buffer.queue).size();
  state.sender_pc = tile.queue(buffer.queue).sender_pc;
  if (state.count > 0 && state.kind != BufferState::Kind::notices &&
      has_color(tile.plan->floor->kind->packet_colors, state.color))
    state.head = tile.queue(buffer.queue).head().wavelet().payload;
  if (state.socket >= 0) state.color = colors_of_socket(tile, state.socket).input;
  return state;
}

void describe(Tile* tile, TileState& state) {
  const auto clear = [](auto&... lists) { (lists.clear(), ...); };
  clear(state.threads, state.buffers, state.switches, state.routes, state.sockets, state.filters,
        state.packets, state.last_sends);
  state.ended_pc = state.latest_task = state.latest_launch = -1;
  state.torn_down = state.active_tasks = state.blocked_tasks = state.started_tasks = 0;
  if (tile == nullptr) return;

  const Floorplan& floor = *tile->plan->floor;
  for (const Buffer& buffer : floor.buffers) {
    if (tile->queue(buffer.queue).size() > 0) state.buffers.push_back(describe(*tile, buffer));
  }
  describe_router(*tile, state);
  if (floor.code == nullptr) return;
  if (floor.tasks != 0) describe_tasks(*tile, state);
  describe_sends(*tile, state);
  const ThreadSet alive = tile->core().alive;
  if ((alive & 1U) == 0) state.ended_pc = tile->threads()[0].pc;
  for (const int id : SetBits{alive}) state.threads.push_back(describe_thread(*tile, id));
}

bool can_move(Tile& tile, Coord pe) {
  if (router_can_move(tile, pe)) return true;
  if (tile.plan->code == nullptr) return false;
  for (const int id : SetBits{tile.core().runnable}) {
    if (describe_thread(tile, id).activity == Activity::running) return true;
  }
  return false;
}

bool at_rest(const TileState& state) {
  return std::ranges::all_of(state.threads, &ThreadState::at_rest);
}

Cycle busy_until(Tile& tile, Cycle epoch) {
  return tile.plan->code == nullptr ? 0 : epoch + tile.core().free_at;
}

Usage usage_of(Tile* tile, const TileState& state, Cycle epoch, Cycle cycles) {
  if (tile == nullptr || tile->plan->code == nullptr) return {.idle = cycles};
  const Core& core = tile->core();
  Usage usage{core.busy, core.stalled, core.idle};
  const Cycle rest = cycles - busy_until(*tile, epoch);
  // A run that was cut short may end in the middle of a turn.
  (rest < 0 ? usage.busy : at_rest(state) ? usage.idle : usage.stalled) += rest;
  return usage;
}

PhaseNumbers number_phases(const Image& image) {
  PhaseNumbers numbers;
  for (const Kernel& kernel : image.kernels) {
    for (const std::string& name : kernel.phases) numbers.try_emplace(name, numbers.size());
  }
  return numbers;
}

std::vector<PhaseTimes> empty_phases(const Image& image) {
  const PhaseNumbers numbers = number_phases(image);
  std::vector<PhaseTimes> phases(numbers.size());
  for (const auto& [name, number] : numbers) phases[number].name = name;
  return phases;
}

void merge_phase(PhaseTimes& phase, const PhaseTimes& times) {
  if (times.count == 0) return;
  const auto widen = [&](PhaseTimes::Range& range, const PhaseTimes::Range& by) {
    range.min = phase.count == 0 ? by.min : std::min(range.min, by.min);
    range.max = std::max(range.max, by.max);
  };
  widen(phase.last, times.last);
  widen(phase.total, times.total);
  phase.count = std::max(phase.count, times.count);
}

void add_phases(Tile& tile, const PhaseNumbers& numbers, std::vector<PhaseTimes>& phases) {
  if (tile.plan->code == nullptr) return;
  const std::vector<std::string>& names = tile.kernel().phases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto [passes, last, total] = tile.phases()[i];
    merge_phase(phases[numbers.at(names[i])],
                {.count = passes, .last = {last, last}, .total = {total, total}});
  }
}

}  // namespace weft::fabric
