// Appends instructions to a kernel with the facts that bear on their cost, and hands out registers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "image/arithmetic.hpp"
#include "image/kernel.hpp"
#include "languages/link/pricing/facts.hpp"

namespace weft::tungsten {

inline Operand immediate(Type type, Bits bits) {
  return {Operand::Kind::immediate, type, static_cast<std::int32_t>(bits)};
}
inline Operand direct(Type type, std::int32_t address) {
  return {Operand::Kind::direct, type, address};
}

/// Registers form a stack that grows downward from address 0.
class Registers {
 public:
  Operand take(Type type) { return direct(type, take_words(words_of(type))); }
  std::int32_t take_words(int words) {
    used_ += words + (words > 1 ? used_ % 2 : 0);
    reach_ = std::max(reach_, used_);
    return -used_;
  }
  int mark() const { return used_; }
  void release(int mark) { used_ = mark; }

  /// Lowers a thread, and then holds on to every register that it used.
  template <class Lower>
  void keep_apart(Lower lower) {
    const int before = std::exchange(reach_, used_);
    lower();
    used_ = reach_;
    reach_ = std::max(reach_, before);
  }

  int words() const { return reach_ + reach_ % 2; }

 private:
  int used_ = 0;
  int reach_ = 0;
};

class Emitter {
 public:
  /// Values of `placement`, beside the index of the loop entry to which code is hoisted.
  static constexpr int in_place = -1;
  static constexpr int elided = -2;

  explicit Emitter(Kernel& kernel) : kernel_(kernel) {}

  /// Gives the instruction's index. Adds to its facts what the public members below say.
  int emit(Instruction instruction, linking::Facts facts = {});
  int here() const { return static_cast<int>(kernel_.code.size()); }
  /// Makes the jump lead to the next instruction that is emitted.
  void land(int jump) { kernel_.code[jump].target = here(); }
  /// The steps that work out its address go to the first instruction that uses the element.
  Operand element(Access access, Type type, linking::OperandFacts facts);

  std::vector<linking::Facts>& facts() { return facts_; }
  const std::vector<int>& condition_depths() const { return condition_depths_; }

  int placement = in_place;  ///< Where a real compiler would put the code that is being emitted.
  int condition_depth = 0;   ///< The run-time conditions that it stands under.
  bool duplicates = false;   ///< It is a further expansion of a function.
  bool unguarded = false;    ///< It is the right side of `&&` or `||`.
  bool in_counted_loop = false;
  bool in_microthread = false;     ///< In a branch of a `parallel`, but not in a handler there.
  std::set<std::int32_t> scalars;  ///< The addresses of those that would be in registers.
  std::set<std::int32_t> nested_walks;  ///< The addresses of the iterators with several levels.

 private:
  void describe(const Operand& operand, linking::OperandFacts& facts);

  Kernel& kernel_;
  std::vector<linking::OperandFacts> elements_;  ///< Of Kernel::accesses.
  std::vector<linking::Facts> facts_;
  std::vector<int> condition_depths_;
};

}  // namespace weft::tungsten
