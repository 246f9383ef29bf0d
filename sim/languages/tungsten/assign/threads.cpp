#include "languages/tungsten/assign/threads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "languages/tungsten/assign/queues.hpp"

namespace weft::tungsten {
namespace {

using Thread = ThreadPlan::Thread;

struct User {
  const Thread* thread = nullptr;
  int instruction = 0;
  bool is_described = false;  ///< It uses the queue only if a descriptor turns out to name it.
};
using Users = std::map<QueueUse, std::vector<User>>;

/// Marks the instructions on each queue that several of the threads use, and gives those queues.
Users contest(const std::vector<Thread>& threads, Kernel& kernel) {
  Users users;
  for (const Thread& thread : threads) {
    for (int at = thread.begin; at < thread.end; ++at) {
      const Instruction& instruction = kernel.code[at];
      for (const QueueUse use : queue_uses(instruction, kernel))
        users[use].push_back({&thread, at});
      if (!instruction.is_described()) continue;
      for (const DescriptorShape& shape : kernel.shapes) {
        if (shape.channel.kind == Operand::Kind::socket)
          users[{shape.channel.value}].push_back({&thread, at, true});
      }
    }
  }
  std::erase_if(users, [](const auto& entry) {
    return entry.second.front().thread == entry.second.back().thread;
  });
  for (const auto& [use, list] : users) {
    for (const User& user : list) kernel.code[user.instruction].contested = true;
  }
  return users;
}

void check_queues(const ThreadPlan::Parallel& parallel, const ThreadPlan& plan, Kernel& kernel) {
  for (auto& [use, users] : contest(parallel.branches, kernel)) {
    std::erase_if(users, [&](const User& user) {
      return user.is_described ||
             plan.condition_depths[user.instruction] != parallel.condition_depth;
    });
    if (users.empty() || users.front().thread == users.back().thread) continue;
    throw Error(error(Code{"shared-queue"}, kernel.code[users.back().instruction].span,
                      "two branches of one `parallel` {} on `{}`, but a queue serves "
                      "one thread at a time",
                      use.sends ? "send" : "receive", kernel.sockets[use.socket].name)
                    .with_note("the other branch does so here",
                               kernel.code[users.front().instruction].span));
  }
}

void check_microthreads(const ThreadPlan::Parallel& parallel, const MachineSpec& machine) {
  const int room = std::max(machine.core.microthreads - parallel.enclosing_branches, 0);
  if (std::ssize(parallel.branches) <= room) return;
  throw Error(
      error(Code{"microthread-budget"}, parallel.branches[room].span,
            "this branch needs microthread {}, but a PE of {} has {}",
            parallel.enclosing_branches + room + 1, machine.name, machine.core.microthreads)
          .with_note(fmt::format("this `parallel` has {} branches", parallel.branches.size()),
                     parallel.span));
}

}  // namespace

void assign_threads(const ThreadPlan& plan, const MachineSpec& machine, Kernel& kernel) {
  for (const ThreadPlan::Parallel& parallel : plan.parallels) {
    check_microthreads(parallel, machine);
    check_queues(parallel, plan, kernel);
  }
  kernel.budget.microthreads = std::min(plan.microthreads, machine.core.microthreads);
  kernel.threads = 1 + kernel.budget.microthreads;
  if (plan.handler) {
    ++kernel.threads;
    contest({{0, plan.handler->begin}, *plan.handler}, kernel);
  }
  for (const Thread& thread : plan.spawned) {
    if (++kernel.threads > max_threads) {
      fail(Code{"too-many-threads"}, thread.span,
           "this statement never ends, so it needs a thread, but a kernel may have only {}",
           max_threads);
    }
    // Whatever follows a spawned thread in the code runs beside it.
    contest({thread, {thread.end, static_cast<int>(kernel.code.size())}}, kernel);
  }
}

}  // namespace weft::tungsten
