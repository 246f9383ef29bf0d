#include "analysis/tasks/deeds.hpp"

#include <algorithm>

#include "analysis/tasks/calls.hpp"
#include "analysis/tasks/known_words.hpp"
#include "fabric/core/gates.hpp"
#include "fabric/observe/snapshot.hpp"

namespace weft::analysis {
namespace {

namespace layout = vector_descriptor;

class DeedFinder {
 public:
  DeedFinder(const Kernel& kernel, const MachineSpec& machine)
      : kernel_(kernel), machine_(machine), words_(kernel), is_return_(kernel.jump_table.size()) {
    for (std::int32_t pc = 0; pc < std::ssize(kernel.code); ++pc) {
      if (const std::optional<Call> call = call_at(kernel, pc)) is_return_[call->way_back] = true;
    }
  }

  /// Of all the code that can be reached from there, up to the wait for the next task.
  std::multimap<Deed, std::int32_t> deeds_from(std::int32_t entry) {
    std::set<std::int32_t> reached;
    for (std::vector open{entry}; !open.empty();) {
      const std::int32_t pc = open.back();
      open.pop_back();
      if (pc >= 0 && pc < std::ssize(kernel_.code) && reached.insert(pc).second)
        add_successors(pc, open);
    }
    std::multimap<Deed, std::int32_t> deeds;
    for (const std::int32_t pc : reached) {
      const auto [known, is_new] = deeds_at_.try_emplace(pc);
      if (is_new) add_deeds(pc, known->second);
      for (const Deed& deed : known->second) deeds.emplace(deed, pc);
    }
    return deeds;
  }

 private:
  static layout::Kind kind_of(Word form) {
    return static_cast<layout::Kind>(form & layout::kind_bits);
  }

  /// A call leads on past itself, and a return nowhere: so a function that two tasks share does not
  /// lead from one into the other.
  void add_successors(std::int32_t pc, std::vector<std::int32_t>& open) const {
    const Instruction& instruction = kernel_.code[pc];
    const bool is_call = call_at(kernel_, pc).has_value();
    if (is_call || falls_through(instruction.op)) open.push_back(pc + 1);
    if (has_code_target(instruction.op)) open.push_back(instruction.target);
    if (!is_call || instruction.op != Op::jump_through) return;
    const KnownWords::Values pointers = words_.of(instruction.a, pc);
    for (std::size_t entry = 0; entry < is_return_.size(); ++entry) {
      if (!is_return_[entry] && (!pointers || pointers->contains(entry)))
        open.push_back(kernel_.jump_table[entry]);
    }
  }

  static void add_each(Deed::Kind kind, const KnownWords::Values& values, std::set<Deed>& deeds) {
    if (!values) return void(deeds.insert({kind, Deed::any}));
    for (const Word value : *values) deeds.insert({kind, value});
  }

  static void add_actions(const KnownWords::Values& actions, std::set<Deed>& deeds) {
    if (!actions) {
      deeds.insert({{Deed::Kind::activate, Deed::any}, {Deed::Kind::unblock, Deed::any}});
      return;
    }
    for (const Word action : *actions) {
      if (const std::optional<Deed> deed = deed_of(action)) deeds.insert(*deed);
    }
  }

  void add_deeds(std::int32_t pc, std::set<Deed>& deeds) const {
    const Instruction& instruction = kernel_.code[pc];
    if (instruction.op == Op::activate)
      add_each(Deed::Kind::activate, words_.of(instruction.a, pc), deeds);
    if (instruction.op == Op::unblock)
      add_each(Deed::Kind::unblock, words_.of(instruction.a, pc), deeds);
    if (instruction.op == Op::run_operation) add_operation(pc, deeds);
    if (kernel_.host.task >= 0 && instruction.destination.kind == Operand::Kind::direct &&
        instruction.destination.value == kernel_.host.mailbox + mailbox::busy)
      deeds.insert({Deed::Kind::free_host});
    for (const int color : fabric::SetBits{rewrites_of(kernel_, instruction, machine_).routes})
      deeds.insert({Deed::Kind::write_route, color});
  }

  void add_operation(std::int32_t pc, std::set<Deed>& deeds) const {
    const VectorOperation& operation = kernel_.operations[kernel_.code[pc].target];
    add_actions(words_.of(operation.on_end, pc), deeds);
    add_actions(words_.of(operation.on_control, pc), deeds);
    for (int i = 0; i <= std::ssize(operation.sources); ++i) {
      if (operation.operand(i).descriptor_words > 0)
        add_operand(operation.operand(i), i == 0, pc, deeds);
    }
  }

  void add_operand(const VectorOperand& operand, bool gives, std::int32_t pc,
                   std::set<Deed>& deeds) const {
    const auto word = [&](int index) { return words_.at(operand.descriptor + index, pc); };
    const KnownWords::Values forms = word(layout::form);
    const auto may_be = [&](const auto& test) {
      return !forms || std::ranges::any_of(*forms, test);
    };
    const layout::Kind fabric = gives ? layout::Kind::output : layout::Kind::input;
    if (may_be([&](Word form) { return kind_of(form) == fabric; })) {
      add_each(gives ? Deed::Kind::send : Deed::Kind::receive,
               colors_of(operand.descriptor, gives, pc), deeds);
    }
    if (may_be([](Word form) { return kind_of(form) == layout::Kind::fifo; })) {
      const KnownWords::Values named = word(layout::fifo);
      for (Word index = 0; const VectorFifo& fifo : kernel_.vector_fifos) {
        if (named && !named->contains(index++)) continue;
        deeds.insert({gives ? Deed::Kind::push : Deed::Kind::pop, fifo.fifo});
        add_actions(std::set{gives ? fifo.after_push : fifo.after_pop}, deeds);
      }
    }
    if (operand.descriptor_words == layout::long_words &&
        may_be([](Word form) { return (form & layout::asynchronous) != 0; })) {
      add_actions(word(layout::on_end), deeds);
      add_actions(word(layout::on_control), deeds);
    }
  }

  KnownWords::Values colors_of(std::int32_t descriptor, bool gives, std::int32_t pc) const {
    KnownWords::Values colors = words_.at(descriptor + layout::color, pc);
    if (!colors || colors->erase(layout::unnamed) == 0) return colors;
    const KnownWords::Values queues = words_.at(descriptor + layout::queue, pc);
    if (!queues) return std::nullopt;
    for (const Word queue : *queues) {
      if (queue >= max_queues) continue;
      KnownWords::Values bound =
          words_.at(kernel_.queue_colors + (gives ? int{max_queues} : 0) + queue, pc);
      if (!bound) return std::nullopt;
      colors->merge(*bound);
    }
    return colors;
  }

  const Kernel& kernel_;
  const MachineSpec& machine_;
  KnownWords words_;
  std::vector<bool> is_return_;  ///< By entry of the jump table.
  std::map<std::int32_t, std::set<Deed>> deeds_at_;
};

}  // namespace

std::optional<Deed> deed_of(Word action) {
  const int task = action & action::task_bits;
  if (action - task == action::activate) return Deed{Deed::Kind::activate, task};
  if (action - task == action::unblock) return Deed{Deed::Kind::unblock, task};
  return std::nullopt;
}

KernelDeeds::KernelDeeds(const Kernel& kernel, const MachineSpec& machine) {
  DeedFinder finder(kernel, machine);
  std::int32_t control_entry = -1;
  for (int index = 0; index < std::ssize(kernel.tasks); ++index) {
    const Task& task = kernel.tasks[index];
    control_entry = std::max(control_entry, task.control_entry);
    if (!task.can_start() || index == kernel.host.task) continue;
    Routine& routine = routines.emplace_back(Routine{index, {}, finder.deeds_from(task.entry)});
    if (task.trigger == Task::Trigger::wavelet)
      routine.deeds.emplace(Deed{Deed::Kind::receive, task.socket}, -1);
  }
  for (const Export& launch : kernel.host.exports) {
    if (launch.kind == Export::Kind::function)
      routines.push_back({kernel.host.task, &launch, finder.deeds_from(launch.entry)});
  }
  if (control_entry >= 0) routines.push_back({control_task, {}, finder.deeds_from(control_entry)});
}

}  // namespace weft::analysis
