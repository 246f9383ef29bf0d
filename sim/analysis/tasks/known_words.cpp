#include "analysis/tasks/known_words.hpp"

#include <algorithm>
#include <utility>

namespace weft::analysis {
namespace {

/// A word of each variable that may be written other than by its own address.
std::set<std::int32_t> exposed_addresses(const Kernel& kernel) {
  std::set<std::int32_t> exposed;
  const auto add_pointer = [&](Word bytes) { exposed.insert(bytes / 2); };
  const auto add_constant = [&](const Operand& operand) {
    if (operand.kind != Operand::Kind::immediate) return;
    for (int half = 0; half < words_of(operand.type); ++half)
      add_pointer(static_cast<Word>(operand.value >> 16 * half));
  };
  std::ranges::for_each(kernel.memory, add_pointer);
  std::ranges::for_each(kernel.registers, add_pointer);
  for (const Instruction& instruction : kernel.code) {
    if (is_arithmetic(instruction.op)) std::ranges::for_each(instruction.sources(), add_constant);
    if (instruction.destination.kind != Operand::Kind::element) continue;
    const Access& access = kernel.accesses[instruction.destination.value];
    if (access.base.kind == Operand::Kind::immediate)
      exposed.insert(access.base.value + access.offset);
  }
  for (const VectorOperation& operation : kernel.operations) {
    for (const VectorOperand& source : operation.sources) add_constant(source.scalar);
  }
  for (const Fifo& fifo : kernel.fifos) exposed.insert(fifo.address);
  for (const Export& name : kernel.host.exports) {
    if (name.kind == Export::Kind::variable) exposed.insert(name.address);
  }
  return exposed;
}

}  // namespace

struct KnownWords::Search {
  const KnownWords& known;
  std::set<Word> values;
  std::set<std::pair<std::int32_t, std::int32_t>> seen;
  std::vector<std::pair<std::int32_t, std::int32_t>> open;  ///< Addresses, each with its reader.

  Values run(std::int32_t address, std::int32_t pc) && {
    for (open = {{address, pc}}; !open.empty();) {
      const auto next = open.back();
      open.pop_back();
      if (seen.insert(next).second && !look_at(next.first, next.second)) return std::nullopt;
    }
    return std::move(values);
  }

  /// A write in the straight code before `pc` hides all others.
  bool look_at(std::int32_t address, std::int32_t pc) {
    if (address >= 0 && (address >= std::ssize(known.is_private_) || !known.is_private_[address]))
      return false;
    const auto follow = [&](std::int32_t writer) { return follow_write(address, writer); };
    if (const auto found = known.writers_.find(address); found != known.writers_.end()) {
      const std::vector<std::int32_t>& writers = found->second;
      const auto later = std::ranges::lower_bound(writers, pc);
      const auto marks = known.is_target_.begin();
      if (later != writers.begin() &&
          std::find(marks + later[-1] + 1, marks + pc + 1, true) == marks + pc + 1)
        return follow(later[-1]);
      if (!std::ranges::all_of(writers, follow)) return false;
    }
    if (known.given_.contains(address)) return false;
    const std::vector<Word>& first = address < 0 ? known.kernel_.registers : known.kernel_.memory;
    const std::int64_t index = address < 0 ? std::ssize(first) + address : address;
    if (index < 0 || index >= std::ssize(first)) return false;
    values.insert(first[index]);
    return true;
  }

  bool follow_write(std::int32_t address, std::int32_t writer) {
    const Instruction& write = known.kernel_.code[writer];
    const int half = address - write.destination.value;
    if (write.op != Op::move || half >= words_of(write.a.type)) return false;
    if (write.a.kind == Operand::Kind::immediate) {
      values.insert(static_cast<Word>(static_cast<Bits>(write.a.value) >> (16 * half)));
      return true;
    }
    open.emplace_back(write.a.value + half, writer);
    return write.a.kind == Operand::Kind::direct;
  }
};

KnownWords::KnownWords(const Kernel& kernel) : kernel_(kernel), is_target_(kernel.code.size()) {
  for (const std::int32_t target : kernel.jump_table) {
    if (target >= 0) is_target_[target] = true;
  }
  for (std::int32_t pc = 0; pc < std::ssize(kernel.code); ++pc) {
    const Instruction& instruction = kernel.code[pc];
    if (instruction.op == Op::jump_through) continue;
    for (const std::int32_t target : targets_of(kernel, instruction)) is_target_[target] = true;
    const Operand& written = instruction.destination;
    for (int i = 0; written.kind == Operand::Kind::direct && i < words_of(written.type); ++i)
      writers_[written.value + i].push_back(pc);
  }
  find_private_variables();
  for (const Task& task : kernel.tasks) {
    const Operand& argument = task.argument;
    for (int i = 0; argument.kind == Operand::Kind::direct && i < words_of(argument.type); ++i)
      given_.insert(argument.value + i);
  }
  for (const Export& launch : kernel.host.exports) {
    for (int i = 0; i < 2 * std::ssize(launch.parameters); ++i)
      given_.insert(kernel.host.mailbox + mailbox::arguments + i);
  }
}

/// What has no symbol, such as a local or a stack, lies in memory only to be pointed at.
void KnownWords::find_private_variables() {
  const std::set<std::int32_t> exposed = exposed_addresses(kernel_);
  is_private_.resize(kernel_.memory.size());
  for (const Symbol& symbol : kernel_.symbols) {
    const auto next = exposed.lower_bound(symbol.address);
    if (next == exposed.end() || *next >= symbol.address + symbol.words())
      std::fill_n(is_private_.begin() + symbol.address, symbol.words(), true);
  }
}

KnownWords::Values KnownWords::at(std::int32_t address, std::int32_t pc) const {
  return Search{*this}.run(address, pc);
}

KnownWords::Values KnownWords::of(const Operand& operand, std::int32_t pc) const {
  if (operand.kind == Operand::Kind::none) return std::set<Word>{};
  if (operand.kind == Operand::Kind::immediate) return std::set{static_cast<Word>(operand.value)};
  return operand.kind == Operand::Kind::direct ? at(operand.value, pc) : std::nullopt;
}

}  // namespace weft::analysis
