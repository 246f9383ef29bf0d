#include "analysis/tasks/holdup.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace weft::analysis {
namespace {

bool has_task(std::uint32_t tasks, int task) { return (tasks >> task & 1) != 0; }

bool is_triggered(const Kernel& kernel, const TileState& state, int index) {
  const Task& task = kernel.tasks[index];
  if (task.trigger == Task::Trigger::activation) return has_task(state.active_tasks, index);
  return std::ranges::any_of(state.buffers, [&](const BufferState& buffer) {
    if (task.trigger == Task::Trigger::teardown) return buffer.kind == BufferState::Kind::notices;
    return buffer.kind == BufferState::Kind::input && number(buffer.color) == task.socket;
  });
}

/// Whether its operation does the deed, as it goes or when it ends.
bool is_doing(const ThreadState& thread, Deed deed) {
  const auto reads = [&](const auto& channels) {
    return std::find(channels.begin() + 1, channels.end(), deed.what) != channels.end();
  };
  switch (deed.kind) {
    case Deed::Kind::send: return thread.sockets[0] == deed.what;
    case Deed::Kind::receive: return reads(thread.sockets);
    case Deed::Kind::push: return thread.fifos[0] == deed.what;
    case Deed::Kind::pop: return reads(thread.fifos);
    default: return std::ranges::count(thread.actions, deed, deed_of) > 0;
  }
}

class HoldupSearch {
 public:
  HoldupSearch(const Kernel& kernel, const KernelDeeds& deeds, const TileState& state)
      : kernel_(kernel), deeds_(deeds), state_(state) {}

  Holdup run(Deed wanted) {
    if (const std::optional<int> thread = thread_doing(wanted)) return {.thread = thread};
    add_doers(wanted, -1);
    if (nodes_.empty()) return {};
    // No other task can start until this one ends.
    if (is_in_task(kernel_, state_)) return {steps_to(0), 0};
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      for (const Deed need : needs_of(*nodes_[node].step.routine)) {
        if (const std::optional<int> thread = thread_doing(need)) return {steps_to(node), thread};
        add_doers(need, node);
      }
    }
    mark_foreign();
    const auto best = static_cast<int>(
        std::ranges::max_element(nodes_, {}, [&](const Node& node) { return rank(node); }) -
        nodes_.begin());
    if (nodes_[best].is_foreign && wanted.kind == Deed::Kind::free_host) return {};
    return {.steps = steps_to(best), .data_task = listener_for(*nodes_[best].step.routine)};
  }

 private:
  struct Node {
    Holdup::Step step;
    int parent = -1;
    int depth = 0;
    bool is_held = false;     ///< Or one of the tasks that it would lead to is.
    bool is_due = true;       ///< None of those has run.
    bool is_foreign = false;  ///< Only a launch other than the host's latest leads to it.
  };

  void mark_foreign() {
    for (auto index = std::ssize(nodes_) - 1; index >= 0; --index) {
      Node& node = nodes_[index];
      const Routine& routine = *node.step.routine;
      node.is_foreign = routine.launch != nullptr && status(routine) == TaskStatus::unstarted;
      for (const Node& other : nodes_) {
        if (other.parent != index) continue;
        node.is_foreign = other.is_foreign && !node.is_held;
        if (!node.is_foreign) break;
      }
    }
  }

  /// A task that is ready but for a block tells most, and then one that waits for a wavelet. Among
  /// tasks that have yet to run, the furthest back tells most; where they have run, the nearest.
  std::tuple<bool, bool, bool, int> rank(const Node& node) const {
    const bool listens = listener_for(*node.step.routine).has_value();
    return {node.is_held, listens, !node.is_foreign,
            node.is_due && !listens ? node.depth : -node.depth};
  }

  TaskStatus status(const Routine& routine) const { return status_of(kernel_, state_, routine); }

  /// The data task, not blocked, whose wavelet would start a routine.
  std::optional<int> listener_for(const Routine& routine) const {
    for (int index = 0; index < std::ssize(kernel_.tasks); ++index) {
      const Task& task = kernel_.tasks[index];
      const bool starts_it =
          routine.task == control_task ? task.control_entry >= 0 : routine.task == index;
      if (starts_it && task.trigger == Task::Trigger::wavelet &&
          !has_task(state_.blocked_tasks, index))
        return index;
    }
    return std::nullopt;
  }

  std::set<Deed> needs_of(const Routine& routine) const {
    std::set<Deed> needs;
    const int task = routine.task;
    if (routine.launch != nullptr || task == control_task) return needs;
    if (has_task(state_.blocked_tasks, task)) needs.insert({Deed::Kind::unblock, task});
    if (kernel_.tasks[task].trigger == Task::Trigger::activation &&
        !has_task(state_.active_tasks, task))
      needs.insert({Deed::Kind::activate, task});
    return needs;
  }

  std::optional<int> thread_doing(Deed deed) const {
    for (int index = 0; const ThreadState& thread : state_.threads) {
      if (is_doing(thread, deed)) return index;
      ++index;
    }
    return std::nullopt;
  }

  /// Code whose deed only the run can tell counts if no other does.
  void add_doers(Deed deed, int parent) {
    if (!add_doers_of(deed, deed, parent)) add_doers_of({deed.kind, Deed::any}, deed, parent);
  }

  bool add_doers_of(Deed written, Deed meant, int parent) {
    bool found = false;
    for (const Routine& routine : deeds_.routines) {
      const auto [place, end] = routine.deeds.equal_range(written);
      if (place == end) continue;
      found = true;
      if (!seen_.insert(&routine).second) continue;
      Node node{{&routine, meant, place->second}, parent};
      if (parent >= 0) {
        const Node& later = nodes_[parent];
        node.depth = later.depth + 1;
        node.is_held = later.is_held;
        node.is_due = later.is_due && status(*later.step.routine) != TaskStatus::ended;
      }
      node.is_held |= status(routine) == TaskStatus::held;
      nodes_.push_back(node);
    }
    return found;
  }

  std::vector<Holdup::Step> steps_to(int node) const {
    std::vector<Holdup::Step> steps;
    for (; node >= 0; node = nodes_[node].parent) steps.insert(steps.begin(), nodes_[node].step);
    return steps;
  }

  const Kernel& kernel_;
  const KernelDeeds& deeds_;
  const TileState& state_;
  std::vector<Node> nodes_;  ///< The nearest first.
  std::set<const Routine*> seen_;
};

}  // namespace

bool is_in_task(const Kernel& kernel, const TileState& state) {
  return state.latest_task >= 0 && state.ended_pc < 0 &&
         kernel.code[state.threads.front().pc].op != Op::next_task;
}

TaskStatus status_of(const Kernel& kernel, const TileState& state, int task) {
  if (task == state.latest_task && is_in_task(kernel, state)) return TaskStatus::running;
  if (task == control_task) return TaskStatus::unstarted;
  const bool is_blocked = has_task(state.blocked_tasks, task);
  if (is_triggered(kernel, state, task)) return is_blocked ? TaskStatus::held : TaskStatus::ready;
  if (is_blocked) return TaskStatus::blocked;
  return has_task(state.started_tasks, task) ? TaskStatus::ended : TaskStatus::unstarted;
}

TaskStatus status_of(const Kernel& kernel, const TileState& state, const Routine& routine) {
  if (routine.launch != nullptr && routine.launch->number != state.latest_launch)
    return TaskStatus::unstarted;
  return status_of(kernel, state, routine.task);
}

Holdup find_holdup(const Kernel& kernel, const KernelDeeds& deeds, const TileState& state,
                   Deed wanted) {
  return HoldupSearch(kernel, deeds, state).run(wanted);
}

}  // namespace weft::analysis
