#include "analysis/library_tasks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/tasks/task_words.hpp"
#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

constexpr std::size_t most_library_groups = 6;

bool has_deed_at(const Routine& routine, std::int32_t pc) {
  return std::ranges::any_of(routine.deeds, [&](const auto& deed) { return deed.second == pc; });
}

/// PEs that have made the same call last, and stand alike in it.
struct Callers {
  Span call;
  std::optional<std::string> unfinished;
  std::vector<Coord> pes;

  std::string line() const {
    const bool is_one = pes.size() == 1;
    const std::string who = name_pes(pes);
    const char* has = is_one ? "has" : "have";
    if (!call) return fmt::format("{} {} made no such call", who, has);
    const std::string what = fmt::format("{} at {}", name_call(call), file_and_line(call));
    if (!unfinished)
      return fmt::format("{} last called {}, and {} nothing left to pass on", who, what, has);
    return fmt::format("{} {} within {}: {}", who, is_one ? "waits" : "wait", what, *unfinished);
  }
};

}  // namespace

bool is_library_task(const Kernel& kernel, const Routine& routine) {
  if (routine.task == control_task || routine.task == kernel.host.task) return false;
  const Task& task = kernel.tasks[routine.task];
  return task.trigger == Task::Trigger::activation && is_in_library(task.span);
}

bool is_of_library_with_task(const Image& image, const Span& span) {
  return image.by_compass && is_in_library(span) &&
         std::ranges::any_of(image.kernels, [&](const Kernel& kernel) {
           return std::ranges::any_of(
               kernel.tasks, [&](const Task& task) { return task.span.file == span.file; });
         });
}

const Routine* LibraryTasks::routine_of(Coord pe, int task) const {
  const Kernel* kernel = fabric_.image().kernel_at(pe);
  if (kernel == nullptr) return nullptr;
  const std::vector<Routine>& routines = fabric_.deeds_of(*kernel).routines;
  const auto found = std::ranges::find(routines, task, &Routine::task);
  return found != routines.end() && is_library_task(*kernel, *found) ? &*found : nullptr;
}

std::optional<int> LibraryTasks::task_with_operation(Coord pe, std::int32_t pc) const {
  const Kernel& kernel = *fabric_.image().kernel_at(pe);
  for (const Routine& routine : fabric_.deeds_of(kernel).routines) {
    if (is_library_task(kernel, routine) && has_deed_at(routine, pc)) return routine.task;
  }
  return std::nullopt;
}

std::optional<std::string> LibraryTasks::unfinished(Coord pe, int task) const {
  const Routine* routine = routine_of(pe, task);
  if (routine == nullptr) return std::nullopt;
  const TileState& state = fabric_.state_at(pe);
  for (const ThreadState& thread : state.threads) {
    if (thread.channel >= 0 && !thread.at_rest && has_deed_at(*routine, thread.pc))
      return name_count(thread);
  }
  const Kernel& kernel = *fabric_.image().kernel_at(pe);
  if (status_of(kernel, state, *routine) == TaskStatus::held)
    return fmt::format("the library's task, with the id {}, {}", task,
                       name_status(kernel, state, *routine));
  for (const BufferState& buffer : state.buffers) {
    if (buffer.kind == BufferState::Kind::output && has_deed_at(*routine, buffer.sender_pc))
      return "what was sent cannot leave";
    if (buffer.kind == BufferState::Kind::input &&
        routine->deeds.contains({Deed::Kind::receive, number(buffer.color)}))
      return "more has come than the call takes";
  }
  return std::nullopt;
}

Span LibraryTasks::latest_call(Coord pe, const LibraryCalls::Goal& is_goal) {
  const Kernel& kernel = *fabric_.image().kernel_at(pe);
  const LibraryCalls& calls = calls_.try_emplace(&kernel, kernel).first->second;
  return calls.latest(memories_->read({{calls.registers_at(pe)}}), is_goal);
}

Span LibraryTasks::call_of(Coord pe, int task) {
  const std::vector<Instruction>& code = fabric_.image().kernel_at(pe)->code;
  return latest_call(pe, [&](std::int32_t pc) {
    return code[pc].op == Op::activate && code[pc].a.kind == Operand::Kind::immediate &&
           code[pc].a.value == task;
  });
}

Span LibraryTasks::call_behind(Coord pe, std::int32_t pc) {
  const int task = fabric_.state_at(pe).latest_task;
  if (routine_of(pe, task) != nullptr) return call_of(pe, task);
  return latest_call(pe, [&](std::int32_t reached) { return reached == pc; });
}

PortSet LibraryTasks::ports_of(Coord pe, int task) const {
  PortSet ports;
  for (const Route& route : fabric_.kind_at(pe).routes) {
    if (!routine_of(pe, task)->deeds.contains({Deed::Kind::receive, number(route.color)})) continue;
    for (const Rule& rule : route.positions) ports.bits |= rule.inputs.bits | rule.outputs.bits;
  }
  return ports;
}

std::vector<std::string> LibraryTasks::standing(Coord pe, int task) {
  const PortSet ports = ports_of(pe, task);
  const bool along_row = ports.has(Port::left) || ports.has(Port::right);
  std::vector<Callers> groups;
  for_each_coord(fabric_.image().kind_of, [&](Coord other) {
    if ((along_row ? other.y != pe.y : other.x != pe.x) || routine_of(other, task) == nullptr)
      return;
    const Callers own{call_of(other, task), unfinished(other, task)};
    auto like = std::ranges::find_if(groups, [&](const Callers& group) {
      return group.call.file == own.call.file && group.call.offset == own.call.offset &&
             group.unfinished == own.unfinished;
    });
    if (like == groups.end()) like = groups.insert(like, own);
    like->pes.push_back(other);
  });
  // Those that do not wait are the likeliest to blame.
  std::ranges::stable_partition(groups, [](const Callers& group) { return !group.unfinished; });
  std::vector<std::string> lines;
  for (const Callers& group : groups) lines.push_back(group.line());
  if (lines.size() > most_library_groups) {
    lines.resize(most_library_groups - 1);
    lines.push_back(fmt::format("and {} more groups", groups.size() - lines.size()));
  }
  return lines;
}

std::optional<std::string> LibraryTasks::why_no_call(const DeadEnd& end) const {
  if (!end.is_of_route()) return std::nullopt;
  const std::string who = "PE " + to_string(end.pe);
  const Holdup& holdup = fabric_.holdup(end.pe, end.deed());
  if (holdup.steps.empty()) return who + " lies on the way, and has no code to make the call";
  const Image& image = fabric_.image();
  const Kernel& kernel = *image.kernel_at(end.pe);
  const TileState& state = fabric_.state_at(end.pe);
  if (is_in_task(kernel, state))
    return who + " " + name_activity(image, image.kind_at(end.pe), state, state.threads.front());
  const Routine& caller = *holdup.steps.front().routine;
  if (status_of(kernel, state, caller) == TaskStatus::ended) return std::nullopt;
  return fmt::format("{} could make the call in {}, which {}", who, name_routine(kernel, caller),
                     name_status(kernel, state, caller));
}

}  // namespace weft::analysis
