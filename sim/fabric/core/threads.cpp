// Starting and ending threads, when they are at rest, and the rule that a queue serves one thread
// at a time.
#include <bit>

#include "fabric/core/executor.hpp"

namespace weft::fabric {
namespace {

/// A socket of `instruction` whose queue `other` uses too.
const Socket* shared_socket(const Decoded& instruction, const Decoded& other, const Kernel& kernel,
                            const Gates& gates) {
  const auto clash = [&](const Operand& mine, const Operand& theirs, auto queue) {
    if (mine.kind != Operand::Kind::socket || theirs.kind != Operand::Kind::socket) return false;
    const std::optional<QueueId>& id = kernel.sockets[mine.value].*queue;
    return id && id == kernel.sockets[theirs.value].*queue;
  };
  if (clash(instruction.destination, other.destination, &Socket::output)) {
    return &kernel.sockets[instruction.destination.value];
  }
  for (const Operand& mine : instruction.sources) {
    for (const Operand& theirs : other.sources) {
      if (clash(mine, theirs, &Socket::input) || gates.share_input(mine, theirs))
        return &kernel.sockets[mine.value];
    }
  }
  return nullptr;
}

}  // namespace

void Executor::start_thread(const Decoded& instruction) {
  const bool is_child = instruction.op == Op::fork;
  const int child = std::countr_one(core_.alive | 1U);  // The main thread's place is never reused.
  if (child >= frame_.kernel().threads ||
      (is_child && core_.microthreads == machine_.core.microthreads)) {
    const int latest = std::bit_width(core_.alive & ~running_bit()) - 1;
    throw Fault{.kind = Fault::Kind::microthreads,
                .other_pc = latest < 0 ? -1 : tile_.threads()[latest].pc,
                .bound = machine_.core.microthreads};
  }

  const ThreadSet child_bit = ThreadSet{1} << child;
  tile_.threads()[child] = {.pc = instruction.target,
                            .parent = static_cast<std::int8_t>(is_child ? running_ : -1),
                            .pass = static_cast<std::uint8_t>(is_child ? thread().pass : child)};
  core_.alive |= child_bit;
  core_.runnable |= child_bit;
  if (is_child) {
    ++core_.microthreads;
    ++thread().children;
  }

  // The parent no longer has the pipeline to itself, and the child's first free instructions run
  // as the launch ends.
  time_ += instruction.cycles;
  ++thread().pc;
  until_ = time_;
  if (!code_[instruction.target].free) return;
  const int parent = running_;
  run_free_instructions(child);
  running_ = parent;
}

void Executor::end_thread() {
  core_.alive &= ~running_bit();
  core_.runnable &= ~running_bit();
  if (thread().parent < 0) return;

  --core_.microthreads;
  Thread& parent = tile_.threads()[thread().parent];
  if (--parent.children == 0) core_.runnable |= ThreadSet{1} << thread().parent;
}

void Executor::begin_pass() {
  thread().pass = running_;
  thread().fresh = true;
}

/// The loop may have read, which counts for the pass that the thread is back in.
void Executor::leave_endless() {
  Thread& self = thread();
  self.fresh = false;
  if (self.parent >= 0) self.pass = tile_.threads()[self.parent].pass;
  note_read();
}

void Executor::check_queues_unshared(const Decoded& instruction) const {
  for (ThreadSet others = core_.runnable & ~running_bit(); others != 0; others &= others - 1) {
    const int other = std::countr_zero(others);
    if (const Socket* socket =
            shared_socket(instruction, instruction_of(other), frame_.kernel(), gates_)) {
      throw Fault{.kind = Fault::Kind::queue_shared,
                  .other_pc = tile_.threads()[other].pc,
                  .text = socket->name};
    }
  }
}

}  // namespace weft::fabric
