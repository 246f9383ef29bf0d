#include "analysis/tasks/known_words.hpp"

#include <algorithm>
#include <utility>

namespace weft::analysis {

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
