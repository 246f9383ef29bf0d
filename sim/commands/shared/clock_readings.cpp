#include "commands/shared/clock_readings.hpp"

#include <map>
#include <set>

#include "image/registers.hpp"

namespace weft::commands {
namespace {

/// What the base of a moved array, or a word of a descriptor, has held. To allow any value would
/// make every moved array a clock, and leave little to compare. So these are only its first and its
/// last value, and those of the constants and variables that are copied straight to it.
class KnownValues {
 public:
  KnownValues(const Kernel& kernel, std::span<const Word> last) : kernel_(kernel), last_(last) {}

  const std::set<Word>& at(std::int32_t address) {
    const auto [entry, is_new] = known_.try_emplace(address);
    std::set<Word>& values = entry->second;
    if (!is_new) return values;
    add_first_and_last(address, values);
    for (const Instruction& copy : kernel_.code) {
      const Operand& source = copy.a;
      const int word = address - copy.destination.value;
      if (copy.op != Op::move || copy.destination.kind != Operand::Kind::direct || word < 0 ||
          word >= words_of(copy.destination.type) || word >= words_of(source.type))
        continue;
      if (source.kind == Operand::Kind::immediate)
        values.insert(static_cast<Word>(source.value >> 16 * word));
      if (source.kind == Operand::Kind::direct && source.value >= 0)
        add_first_and_last(source.value + word, values);
    }
    return values;
  }

 private:
  void add_first_and_last(std::int32_t address, std::set<Word>& values) const {
    values.insert(address < 0 ? kernel_.registers.end()[address] : kernel_.memory[address]);
    values.insert(last_[std::ssize(kernel_.registers) + address]);
  }

  const Kernel& kernel_;
  std::span<const Word> last_;
  std::map<std::int32_t, std::set<Word>> known_;
};

class ReadingFlow {
 public:
  ReadingFlow(const Kernel& kernel, const MachineSpec& machine, std::span<const Word> last)
      : kernel_(kernel), machine_(machine), values_(kernel, last) {}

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
  std::set<std::int64_t> reach(const Operand& operand) {
    if (operand.kind == Operand::Kind::descriptor) return walked(operand.value);
    std::set<std::int64_t> starts;
    if (operand.kind == Operand::Kind::direct) starts = {operand.value};
    if (operand.kind == Operand::Kind::element) starts = elements(kernel_.accesses[operand.value]);
    std::set<std::int64_t> words = starts;
    for (const std::int64_t start : starts) words.insert(start + words_of(operand.type) - 1);
    return words;
  }

  /// The whole of each array that a descriptor walks.
  std::set<std::int64_t> walked(std::int32_t descriptor) {
    std::set<std::int64_t> words;
    for (const Word shape_number : values_.at(descriptor)) {
      if (shape_number == 0 || shape_number > kernel_.shapes.size()) continue;
      const DescriptorShape& shape = kernel_.shapes[shape_number - 1];
      for (const Word array : values_.at(descriptor + descriptor_array_word)) {
        for (int i = 0; i < shape.elements * words_of(shape.type); ++i) words.insert(array + i);
      }
    }
    return words;
  }

  std::set<std::int64_t> elements(const Access& access) {
    std::set<std::int64_t> starts;
    if (access.base.kind == Operand::Kind::immediate) {
      starts = {std::int64_t{access.base.value} + access.offset};
    } else {
      for (const Word base : values_.at(access.base.value)) starts.insert(base + access.offset);
    }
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

  bool is_reading(const Operand& operand) {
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
  KnownValues values_;
  std::set<std::int64_t> marked_;
};

}  // namespace

std::vector<bool> words_holding_clock_readings(const Kernel& kernel, const MachineSpec& machine,
                                               std::span<const Word> last) {
  std::vector<bool> flags(kernel.memory.size());
  for (const std::int64_t word : ReadingFlow(kernel, machine, last).trace()) {
    if (word >= 0 && word < std::ssize(flags)) flags[word] = true;
  }
  return flags;
}

}  // namespace weft::commands
