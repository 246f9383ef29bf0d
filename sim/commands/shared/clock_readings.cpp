#include "commands/shared/clock_readings.hpp"

#include <set>

namespace weft::commands {
namespace {

constexpr int counter_words = 3;

class ReadingFlow {
 public:
  ReadingFlow(const Kernel& kernel, const MachineSpec& machine)
      : kernel_(kernel), machine_(machine) {}

  /// A loop carries readings back to earlier instructions, so passes repeat until nothing is new.
  std::set<std::int64_t> trace() && {
    for (std::set<std::int64_t> ever;;) {
      for (const Instruction& instruction : kernel_.code) follow(instruction);
      const std::size_t known = ever.size();
      ever.insert(marked_.begin(), marked_.end());
      if (ever.size() == known) return ever;
    }
  }

 private:
  /// Every address that the operand may touch.
  std::set<std::int64_t> reach(const Operand& operand) const {
    std::set<std::int64_t> starts;
    if (operand.kind == Operand::Kind::direct) starts = {operand.value};
    if (operand.kind == Operand::Kind::element) starts = elements(kernel_.accesses[operand.value]);
    std::set<std::int64_t> words = starts;
    for (const std::int64_t start : starts) words.insert(start + words_of(operand.type) - 1);
    return words;
  }

  static std::set<std::int64_t> elements(const Access& access) {
    if (access.base.kind != Operand::Kind::immediate) return {};
    std::set<std::int64_t> starts{std::int64_t{access.base.value} + access.offset};
    for (const Subscript& subscript : access.subscripts) {
      const bool fixed = subscript.terms.empty();
      const std::int64_t first = fixed ? subscript.constant : 0;
      const std::int64_t end = fixed ? first + 1 : subscript.bound;
      std::set<std::int64_t> finer;
      for (const std::int64_t start : starts) {
        for (std::int64_t at = first; at < end; ++at) finer.insert(start + at * subscript.stride);
      }
      starts = std::move(finer);
    }
    return starts;
  }

  bool is_reading(const Operand& operand) const {
    const std::int64_t counter = machine_.registers.counter;
    for (const std::int64_t word : reach(operand)) {
      if (marked_.contains(word) || (word >= counter && word < counter + counter_words)) {
        return true;
      }
    }
    return false;
  }

  void follow(const Instruction& instruction) {
    const bool reading =
        is_reading(instruction.a) || is_reading(instruction.b) || is_reading(instruction.c);
    const bool direct = instruction.destination.kind == Operand::Kind::direct;
    for (const std::int64_t word : reach(instruction.destination)) {
      if (reading) {
        marked_.insert(word);
      } else if (direct && word < 0) {
        marked_.erase(word);  // The compiler is using the register for something else now.
      }
    }
  }

  const Kernel& kernel_;
  const MachineSpec& machine_;
  std::set<std::int64_t> marked_;
};

}  // namespace

std::vector<bool> words_holding_clock_readings(const Kernel& kernel, const MachineSpec& machine) {
  std::vector<bool> flags(kernel.memory.size());
  for (const std::int64_t word : ReadingFlow(kernel, machine).trace()) {
    if (word >= 0 && word < std::ssize(flags)) flags[word] = true;
  }
  return flags;
}

}  // namespace weft::commands
