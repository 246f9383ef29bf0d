#include "analysis/tasks/deeds.hpp"

#include <algorithm>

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
      if (const std::optional<int> back = way_back(pc)) is_return_[*back] = true;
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

  /// Nothing if it cannot be told from the code, or has no end.
  std::optional<int> length_at(std::int32_t pc) const {
    const VectorOperation& operation = kernel_.operations[kernel_.code[pc].target];
    if (operation.single) return std::nullopt;
    std::optional<int> first;
    for (const int i : operation.by_precedence()) {
      const VectorOperand& operand = operation.operand(i);
      if (operand.descriptor_words == 0) continue;
      const auto form = only_value(operand.descriptor + layout::form, pc);
      const auto length = only_value(operand.descriptor + layout::length, pc);
      if (!form || !length || kind_of(*form) == layout::Kind::nest ||
          kind_of(*form) == layout::Kind::fifo || kind_of(*form) == layout::Kind::none)
        return std::nullopt;
      if (!first && *length != 0 && *length != layout::any_length) first = *length;
    }
    return first == layout::endless_length ? std::nullopt : first;
  }

 private:
  static layout::Kind kind_of(Word form) {
    return static_cast<layout::Kind>(form & layout::kind_bits);
  }

  /// A register that is written before each use is 0 at the start, which is then no candidate.
  std::optional<Word> only_value(std::int32_t address, std::int32_t pc) const {
    KnownWords::Values values = words_.at(address, pc);
    if (values && values->size() > 1) values->erase(0);
    return values && values->size() == 1 ? std::optional(*values->begin()) : std::nullopt;
  }

  /// A call is a jump, shortly after a move of the entry of the jump table that leads back behind
  /// it. Given the jump, this is that entry.
  std::optional<int> way_back(std::int32_t pc) const {
    constexpr int most_between = 2;  // The time that it spends, and the load of a pointer.
    if (falls_through(kernel_.code[pc].op)) return std::nullopt;
    for (std::int32_t at = std::max(pc - 1 - most_between, 0); at < pc; ++at) {
      const Instruction& move = kernel_.code[at];
      const std::int32_t entry = move.a.value;
      if (move.op == Op::move && move.a.kind == Operand::Kind::immediate &&
          move.destination.value < 0 && entry >= 0 && entry < std::ssize(kernel_.jump_table) &&
          kernel_.jump_table[entry] == pc + 1)
        return entry;
    }
    return std::nullopt;
  }

  /// A call leads on past itself, and a return nowhere: so a function that two tasks share does not
  /// lead from one into the other.
  void add_successors(std::int32_t pc, std::vector<std::int32_t>& open) const {
    const Instruction& instruction = kernel_.code[pc];
    const bool is_call = way_back(pc).has_value();
    if (is_call || falls_through(instruction.op)) open.push_back(pc + 1);
    if (has_code_target(instruction.op)) open.push_back(instruction.target);
    if (!is_call || instruction.op != Op::jump_through) return;
    const KnownWords::Values pointers = words_.of(instruction.a, pc);
    for (std::size_t entry = 0; entry < is_return_.size(); ++entry) {
      // A pointer that is kept in memory may also be written through another.
      const bool may_be = instruction.a.value >= 0 || !pointers || pointers->contains(entry);
      if (!is_return_[entry] && may_be) open.push_back(kernel_.jump_table[entry]);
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
  for (std::int32_t pc = 0; pc < std::ssize(kernel.code); ++pc) {
    if (kernel.code[pc].op != Op::run_operation) continue;
    if (const std::optional<int> length = finder.length_at(pc)) lengths[pc] = *length;
  }
}

}  // namespace weft::analysis
