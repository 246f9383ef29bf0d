#include "languages/tungsten/assign/queues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace weft::tungsten {
namespace {

/// The queues of one direction.
class QueueBank {
 public:
  QueueBank(bool sends, const MachineSpec& machine)
      : direction_(sends ? "output" : "input"),
        machine_name_(machine.name),
        holders_((sends ? machine.core.output_queues : machine.core.input_queues).size()) {}

  void require_room(const std::vector<const SocketDeclaration*>& users) const {
    if (users.size() <= holders_.size()) return;
    Diagnostic problem = error(Code{"queue-budget"}, users[holders_.size()]->span,
                               "the kernel needs {} {} queues, but a PE of {} has {}", users.size(),
                               direction_, machine_name_, holders_.size());
    std::string names;
    for (const SocketDeclaration* user : users) {
      names += fmt::format("{}`{}` ({})", names.empty() ? "" : ", ", user->name,
                           file_and_line(user->span));
    }
    throw Error(std::move(problem).with_note("each of these sockets takes one: " + names));
  }

  QueueId pin(const SocketDeclaration& socket, std::int64_t queue) {
    if (queue < 0 || queue >= std::ssize(holders_)) {
      fail(Code{"bad-queue"}, socket.span, "`{}` asks for {} queue {}, but {} has 0 to {}",
           socket.name, direction_, queue, machine_name_, holders_.size() - 1);
    }
    if (const SocketDeclaration* holder = std::exchange(holders_[queue], &socket)) {
      throw Error(error(Code{"bad-queue"}, socket.span, "`{}` asks for {} queue {}, which is taken",
                        socket.name, direction_, queue)
                      .with_note(fmt::format("`{}` has it", holder->name), holder->span));
    }
    return static_cast<QueueId>(queue);
  }

  QueueId take(const SocketDeclaration& socket) {
    return pin(socket, std::ranges::find(holders_, nullptr) - holders_.begin());
  }

 private:
  std::string_view direction_;
  std::string_view machine_name_;
  std::vector<const SocketDeclaration*> holders_;
};

/// Gives the number of queues taken.
int assign_direction(bool sends, const std::vector<SocketDeclaration>& sockets,
                     const std::map<QueueUse, Span>& first_uses, const MachineSpec& machine,
                     Kernel& kernel) {
  std::vector<const SocketDeclaration*> users;
  for (const auto& [use, span] : first_uses) {
    if (use.sends != sends) continue;
    const SocketDeclaration& socket = sockets[use.socket];
    if (!(sends ? socket.may_send : socket.may_receive)) {
      throw Error(error(Code{"wrong-direction"}, span, "this {} on `{}`, which has `dir={}`",
                        sends ? "sends" : "receives", socket.name, sends ? "in" : "out")
                      .with_note("the socket is declared here", socket.span));
    }
    users.push_back(&socket);
  }
  QueueBank bank(sends, machine);
  bank.require_room(users);
  const auto wish = sends ? &SocketDeclaration::output_queue : &SocketDeclaration::input_queue;
  std::ranges::stable_partition(
      users, [&](const SocketDeclaration* user) { return (user->*wish).has_value(); });
  for (const SocketDeclaration* user : users) {
    Socket& socket = kernel.sockets[user - sockets.data()];
    (sends ? socket.output : socket.input) =
        user->*wish ? bank.pin(*user, *(user->*wish)) : bank.take(*user);
  }
  return static_cast<int>(users.size());
}

}  // namespace

std::vector<QueueUse> queue_uses(const Instruction& instruction, const Kernel& kernel) {
  std::vector<QueueUse> uses;
  for (const Operand& source : instruction.sources()) {
    if (source.kind == Operand::Kind::socket) uses.push_back({source.value, false});
  }
  if (instruction.destination.kind == Operand::Kind::socket && instruction.op != Op::flip) {
    uses.push_back({instruction.destination.value, true});
  }
  for (std::size_t i = 0; instruction.op == Op::next_task && i < kernel.tasks.size(); ++i) {
    const Task& task = kernel.tasks[i];
    if ((instruction.a.value >> i & 1) != 0 && task.trigger == Task::Trigger::wavelet)
      uses.push_back({task.socket, false});
  }
  return uses;
}

void assign_queues(const std::vector<SocketDeclaration>& sockets, const DescribedSockets& described,
                   const MachineSpec& machine, Kernel& kernel) {
  std::map<QueueUse, Span> first_uses;
  for (const Instruction& instruction : kernel.code) {
    for (const QueueUse use : queue_uses(instruction, kernel))
      first_uses.emplace(use, instruction.span);
    if (instruction.op == Op::flip) kernel.sockets[instruction.destination.value].flipped = true;
  }
  for (const auto& [socket, span] : described) first_uses.emplace(QueueUse{socket}, span);
  kernel.budget.input_queues = assign_direction(false, sockets, first_uses, machine, kernel);
  kernel.budget.output_queues = assign_direction(true, sockets, first_uses, machine, kernel);
}

}  // namespace weft::tungsten
