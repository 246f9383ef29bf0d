// Code that the machine starts when something has happened.
#include <algorithm>
#include <utility>

#include "languages/tungsten/lower/lowering.hpp"

namespace weft::tungsten {

/// A thread of its own, alive from the first cycle, which does nothing but wait for this task.
void Lowering::lower_teardown(const Stmt& handler) {
  const Override descendants(microthreads_, 0);
  registers_.release(registers_.words());  // The other threads may be using any of those.
  const int top = code_.here();
  kernel_.thread_entries.push_back(top);
  await_task({.name = "teardown", .span = handler.span, .trigger = Task::Trigger::teardown});
  lower(handler);
  code_.emit({.op = Op::jump, .target = top, .span = handler.span});
  code_.emit({.op = Op::end, .span = handler.span});
  threads_.handler = {top, code_.here(), handler.span};
  threads_.microthreads += microthreads_;
}

/// The handler of a `forever dispatch` on a socket is a task. Any other `dispatch` is a receive: it
/// may be on a FIFO, or be waited for in earnest, whereas a thread that waits for a task is at
/// rest.
void Lowering::receive(const Expr& channel, const Operand& destination) {
  const Operand source = channel_of(channel);
  const bool serves = wakes_ && loop_ != nullptr && std::exchange(loop_->awaits_task, false);
  // One task is kept back for the teardown handler.
  if (!serves || source.kind != Operand::Kind::socket || kernel_.tasks.size() + 1 == max_tasks) {
    if (!wakes_ && !channel.is_described())
      code_.emit({.op = Op::spend, .span = channel.span}, {Purpose::set_up});
    return move(destination, source, channel.span);
  }
  const bool fits = destination.kind == Operand::Kind::direct && destination.type == source.type;
  const Operand argument = fits ? destination : registers_.take(source.type);
  await_task({.name = kernel_.sockets[source.value].name,
              .span = channel.span,
              .trigger = Task::Trigger::wavelet,
              .socket = source.value,
              .argument = argument});
  if (!fits) move(destination, argument, channel.span, Purpose::elided);
}

/// On the hardware a microthread runs just one transfer, and its end starts a task with the rest of
/// the branch. So in a branch, a statement that has transferred since `first` pays for that.
void Lowering::resume_after_transfer(int first) {
  const auto begin =
      kernel_.code.begin() + std::max(first, std::exchange(resumed_to_, code_.here()));
  const auto transfer = std::find_if(begin, kernel_.code.end(), [](const Instruction& instruction) {
    return instruction.transfers() && !instruction.is_described();
  });
  if (transfer == kernel_.code.end() || !code_.in_microthread) return;
  code_.emit({.op = Op::spend, .span = transfer->span}, {Purpose::resume});
}

/// Waits for the task, whose code is what is emitted next.
void Lowering::await_task(Task task) {
  const Bits mask = Bits{1} << kernel_.tasks.size();
  task.entry =
      code_.emit({.op = Op::next_task, .a = immediate(Type::u32, mask), .span = task.span}) + 1;
  kernel_.tasks.push_back(std::move(task));
}

}  // namespace weft::tungsten
