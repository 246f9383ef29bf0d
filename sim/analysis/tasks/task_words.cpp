#include "analysis/tasks/task_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/counting.hpp"

namespace weft::analysis {
namespace {

constexpr std::size_t most_holdup_steps = 4;

/// Null for a launch, or for the control tasks.
const Task* task_of(const Kernel& kernel, const Routine& routine) {
  if (routine.launch != nullptr || routine.task == control_task) return nullptr;
  return &kernel.tasks[routine.task];
}

bool is_done_anywhere(const KernelDeeds& deeds, Deed deed) {
  return std::ranges::any_of(deeds.routines, [&](const Routine& routine) {
    return routine.deeds.contains(deed) || routine.deeds.contains({deed.kind, Deed::any});
  });
}

/// Why the last step of a holdup is the last.
std::string what_it_lacks(const Kernel& kernel, const KernelDeeds& deeds, const TileState& state,
                          const Routine& routine) {
  const Task* task = task_of(kernel, routine);
  const TaskStatus status = status_of(kernel, state, routine);
  if (task == nullptr || status == TaskStatus::ended) return "";
  const bool is_blocked = status == TaskStatus::held || status == TaskStatus::blocked;
  if (!is_blocked && task->trigger != Task::Trigger::activation) return "";
  const Deed need{is_blocked ? Deed::Kind::unblock : Deed::Kind::activate, routine.task};
  const char* verb = is_blocked ? "unblock" : "activate";
  if (is_done_anywhere(deeds, need))
    return fmt::format("only a task that itself waits for `{}` would {} it", task->name, verb);
  return fmt::format("no `@{0}` and no operation's `.{0}` names `{1}`, which is declared at {2}",
                     verb, task->name, file_and_line(task->span));
}

/// If the routine does the deed at `pc` only by the action of a FIFO, a line on when that is taken.
std::string by_a_fifo(const Kernel& kernel, const Holdup::Step& step) {
  for (const VectorFifo& fifo : kernel.vector_fifos) {
    for (const bool pushes : {true, false}) {
      const auto [first, last] =
          step.routine->deeds.equal_range({pushes ? Deed::Kind::push : Deed::Kind::pop, fifo.fifo});
      if (deed_of(pushes ? fifo.after_push : fifo.after_pop) != step.deed ||
          std::none_of(first, last, [&](const auto& use) { return use.second == step.pc; }))
        continue;
      return fmt::format(
          "that is the `.activate_{}` of the FIFO `{}`, which acts only once an operation has "
          "found it {}",
          pushes ? "push" : "pop", kernel.fifos[fifo.fifo].name, pushes ? "empty" : "full");
    }
  }
  return "";
}

std::string where_it_runs(const Kernel& kernel, const TileState& state, const ThreadState& thread) {
  if (thread.microthread >= 0) return fmt::format(", on microthread {}", thread.microthread);
  return is_in_task(kernel, state) ? ", in " + name_task(kernel, state, state.latest_task) : "";
}

}  // namespace

std::string name_task(const Kernel& kernel, const TileState& state, int task) {
  Routine routine{task};
  for (const Export& launch : kernel.host.exports) {
    if (task == kernel.host.task && launch.kind == Export::Kind::function &&
        launch.number == state.latest_launch)
      routine.launch = &launch;
  }
  return name_routine(kernel, routine);
}

std::string name_routine(const Kernel& kernel, const Routine& routine) {
  if (routine.launch != nullptr) return fmt::format("the launch of `{}`", routine.launch->name);
  if (routine.task == control_task) return "a control task";
  if (routine.task == kernel.host.task) return "a launch";
  const Task& task = kernel.tasks[routine.task];
  if (task.trigger == Task::Trigger::teardown) return "the teardown handler";
  if (task.trigger == Task::Trigger::emptied) return "the handler of flushed queues";
  if (task.entry >= 0) return fmt::format("task `{}`", task.name);
  return task.can_start() ? fmt::format("the control tasks of color {}", task.socket)
                          : fmt::format("the id {}, which has no task", routine.task);
}

std::string name_deed(const Kernel& kernel, Deed deed) {
  const auto task = [&] {
    return deed.what >= max_tasks ? fmt::format("microthread {}", deed.what - max_tasks)
                                  : name_routine(kernel, {deed.what});
  };
  switch (deed.kind) {
    case Deed::Kind::send: return fmt::format("send on color {}", deed.what);
    case Deed::Kind::receive: return fmt::format("receive on color {}", deed.what);
    case Deed::Kind::write_route: return fmt::format("write the route of color {}", deed.what);
    case Deed::Kind::push:
      return fmt::format("push to the FIFO `{}`", kernel.fifos[deed.what].name);
    case Deed::Kind::pop:
      return fmt::format("pop from the FIFO `{}`", kernel.fifos[deed.what].name);
    case Deed::Kind::activate: return "activate " + task();
    case Deed::Kind::unblock: return "unblock " + task();
    case Deed::Kind::free_host: break;
  }
  return "call `unblock_cmd_stream`";
}

std::optional<int> queue_named(const Kernel& kernel, int socket, bool sends) {
  const Socket& it = kernel.sockets[socket];
  const std::optional<QueueId> queue = sends ? it.output : it.input;
  if (!queue || !(sends ? it.output_bound : it.input_bound)) return std::nullopt;
  return static_cast<int>(*queue);
}

std::string name_socket(const Kernel& kernel, int socket, bool sends) {
  const std::optional<int> queue = queue_named(kernel, socket, sends);
  if (!queue) return fmt::format("color {}", socket);
  return fmt::format("color {} ({} queue {})", socket, sends ? "output" : "input", *queue);
}

std::string name_status(const Kernel& kernel, const TileState& state, const Routine& routine) {
  const Task* task = task_of(kernel, routine);
  const bool is_local = task != nullptr && task->trigger == Task::Trigger::activation;
  const bool takes_data = task != nullptr && task->trigger == Task::Trigger::wavelet;
  std::string trigger = takes_data ? "has wavelets on " + name_socket(kernel, task->socket, false)
                        : is_local ? "is active"
                                   : "is due";
  switch (status_of(kernel, state, routine)) {
    case TaskStatus::running: return "is running";
    case TaskStatus::ready: return trigger;
    case TaskStatus::held: return trigger + ", but is blocked";
    case TaskStatus::blocked: return is_local ? "is blocked, and not active" : "is blocked";
    case TaskStatus::ended:
      if (routine.launch != nullptr) return "has returned";
      if (is_local) return "has run, and is not active now";
      break;
    case TaskStatus::unstarted:
      if (routine.launch != nullptr && state.latest_launch < 0)
        return "has not come: nothing has been launched yet";
      if (routine.launch != nullptr) return "is not what the host has launched last";
      if (is_local) return "was never activated";
  }
  if (takes_data) return "waits for a wavelet on " + name_socket(kernel, task->socket, false);
  return "has nothing to start it";
}

std::string name_task_activity(const Kernel& kernel, const TileState& state,
                               const ThreadState& thread, std::string_view verb) {
  const Instruction& instruction = kernel.code[thread.pc];
  if (instruction.op == Op::next_task) return fmt::format("{} between tasks", verb);
  const std::string place = where_it_runs(kernel, state, thread);
  std::string text = fmt::format("{} at {}{}", verb, file_and_line(instruction.span), place);
  const char* comma = place.empty() ? "" : ",";
  switch (thread.activity) {
    case Activity::wavelet:
    case Activity::room:
      return fmt::format("{}{} to {} on {}", text, comma, thread.sends ? "send" : "receive",
                         name_socket(kernel, thread.channel, thread.sends));
    case Activity::fifo:
      return fmt::format("{}{} on the {} FIFO `{}`", text, comma, thread.sends ? "full" : "empty",
                         kernel.fifos[thread.channel].name);
    case Activity::rest: return text + ", which is blocked";
    default: return text;
  }
}

std::string name_sequel(const Kernel& kernel, const ThreadState& thread) {
  const std::optional<Deed> deed = deed_of(thread.actions[0]);
  return deed ? "; it would then " + name_deed(kernel, *deed) : "";
}

std::string holdup_headline(const Kernel& kernel, const TileState& state, const Holdup& holdup) {
  // The task to blame is one that is held, or else the furthest back that has yet to run.
  const Routine* blamed = holdup.steps.front().routine;
  for (const Holdup::Step& step : holdup.steps) {
    const TaskStatus status = status_of(kernel, state, *step.routine);
    if (status != TaskStatus::ended) blamed = step.routine;
    if (status == TaskStatus::held) break;
  }
  return fmt::format("will not {}: {} {}", name_deed(kernel, holdup.steps.front().deed),
                     name_routine(kernel, *blamed), name_status(kernel, state, *blamed));
}

std::vector<std::string> holdup_lines(const Kernel& kernel, const KernelDeeds& deeds,
                                      const TileState& state, const Holdup& holdup) {
  std::vector<std::string> lines;
  for (const auto& [routine, deed, pc] : holdup.steps) {
    const Span& span = pc >= 0 ? kernel.code[pc].span : kernel.tasks[routine->task].span;
    lines.push_back(fmt::format("{} can {} at {}; it {}", name_routine(kernel, *routine),
                                name_deed(kernel, deed), file_and_line(span),
                                name_status(kernel, state, *routine)));
  }
  if (lines.size() > most_holdup_steps) {
    const auto left_out = static_cast<int>(lines.size() - most_holdup_steps + 1);
    lines.erase(lines.begin() + 2, lines.end() - 2);
    lines[1] = fmt::format("and so on, through {}", counted(left_out, "more task"));
  }
  if (holdup.steps.empty() || holdup.is_under_way()) return lines;
  if (std::string fifo = by_a_fifo(kernel, holdup.steps.back()); !fifo.empty())
    lines.push_back(std::move(fifo));
  const std::string lack = what_it_lacks(kernel, deeds, state, *holdup.steps.back().routine);
  if (!lack.empty()) lines.push_back(lack);
  return lines;
}

}  // namespace weft::analysis
