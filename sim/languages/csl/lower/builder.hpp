// A kernel that is being written: its instructions with their facts, and its storage. It knows
// nothing of CSL's types or syntax.
//
// One task runs at a time, so each function has registers of its own at fixed addresses.
// A call stores where to return, as an index into the jump table, and jumps.
#pragma once

#include <map>
#include <vector>

#include "image/kernel.hpp"
#include "languages/csl/lower/habits.hpp"
#include "languages/link/pricing/pricing.hpp"

namespace weft::csl {

using linking::Purpose;

enum class Label : std::int32_t {};

inline Operand immediate(weft::Type type, std::int64_t bits) {
  return {Operand::Kind::immediate, type,
          static_cast<std::int32_t>(wrap(type, static_cast<Bits>(bits)))};
}
inline Operand direct(weft::Type type, std::int32_t address) {
  return {Operand::Kind::direct, type, address};
}

class Builder {
 public:
  Kernel kernel;
  const Span* span = nullptr;  ///< Of the instructions that are emitted now.

  // Code.

  /// Returns its facts, to be added to.
  linking::Facts& emit(Instruction instruction, Purpose purpose = Purpose::ordinary);
  /// A `print` or an `assert_nonzero`.
  void emit_with(Message message, Instruction instruction, Purpose purpose = Purpose::ordinary);
  /// Into a new temporary.
  Operand compute(Op op, weft::Type type, std::array<Operand, 3> sources,
                  Purpose purpose = Purpose::ordinary);
  void move(Operand to, Operand from, Purpose purpose = Purpose::rename);
  /// If the last instruction made this temporary, has it write to `to` instead.
  bool redirect(Operand temporary, Operand to);
  /// An operand that is an element. Reaching it takes a load or a store, and perhaps an index.
  Operand element(weft::Type type, Access access);

  Label label();
  void bind(Label label);
  void jump(Label label, Purpose purpose = Purpose::ordinary);
  void jump_if(bool outcome, Operand condition, Label label);
  /// An index for `jump_through`. None is 0, so that a pointer of zeros faults.
  int table_entry(Label label);
  std::int32_t position_of(Label label) const { return labels_[static_cast<int>(label)]; }

  /// Ends the function that starts at `entry`.
  void return_from(Label entry, Operand return_to, bool may_be_inlined);

  std::size_t size() const { return kernel.code.size(); }
  /// Forgets the instructions from here on, which nothing else may lead to.
  void truncate(std::size_t size);

  // Storage. Each returns an address in words.

  std::int32_t memory(std::int64_t words, int alignment_words);
  std::int32_t permanent(int words);
  /// Registers that are the function's until it releases them.
  std::int32_t temporary(int words);
  Operand temporary(weft::Type type) { return direct(type, temporary(words_of(type))); }
  std::size_t temporaries() const { return taken_.size(); }
  /// Each word of the temporaries that are not released.
  std::vector<Operand> temporary_words() const;
  /// All but the first so many.
  void release(std::size_t kept);
  /// The next function shares no register with those before.
  void begin_function();
  /// As it is when the run starts.
  Word& word(std::int32_t address);

  /// Resolves the labels, and prices the code. Tasks must have their positions already.
  Kernel finish(const MachineSpec& machine) &&;

 private:
  linking::OperandFacts facts_of(const Operand& operand) const;
  bool ends_with(Operand temporary) const;

  std::vector<linking::Facts> facts_;
  std::vector<std::int32_t> labels_;
  std::size_t last_bound_ = 0;  ///< The position of the latest label.
  std::vector<Label> table_;
  std::vector<Routine> routines_;
  std::vector<Word> registers_;                      ///< From address -1 down.
  std::vector<std::pair<int, std::int32_t>> taken_;  ///< Temporaries: words, and address.
  std::multimap<int, std::int32_t> released_;
};

}  // namespace weft::csl
