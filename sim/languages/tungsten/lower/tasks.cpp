// Code that the machine starts when something has happened.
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
  code_.emit({.op = Op::jump, .target = top, .span = handler.span}, {Purpose::dispatch});
  code_.emit({.op = Op::end, .span = handler.span});
  threads_.handler = {top, code_.here(), handler.span};
  threads_.microthreads += microthreads_;
}

/// Waits for the task, whose code is what is emitted next.
void Lowering::await_task(Task task) {
  const Bits mask = Bits{1} << kernel_.tasks.size();
  task.entry =
      code_.emit({.op = Op::next_task, .a = immediate(Type::u32, mask), .span = task.span}) + 1;
  kernel_.tasks.push_back(std::move(task));
}

}  // namespace weft::tungsten
