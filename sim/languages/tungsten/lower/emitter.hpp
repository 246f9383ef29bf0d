// Appends instructions to a kernel, and hands out registers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "image/arithmetic.hpp"
#include "image/kernel.hpp"

namespace weft::tungsten {

/// Gives a variable a value for as long as it lives.
template <class T>
class Override {
 public:
  Override(T& variable, T value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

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
  /// Who pays for an instruction: itself, nobody, or else the instruction with this index.
  static constexpr int itself = -1;
  static constexpr int nobody = -2;

  explicit Emitter(Kernel& kernel) : kernel_(kernel) {}

  /// Gives the instruction's index.
  int emit(Instruction instruction);
  int here() const { return static_cast<int>(kernel_.code.size()); }
  /// Makes the jump lead to the next instruction that is emitted.
  void land(int jump) { kernel_.code[jump].target = here(); }
  /// The first instruction to use the element pays `cycles` for its address.
  Operand element(Access access, Type type, int cycles);
  void waive(int instruction);

  /// Of the instructions that take memory.
  int stored_count() const;
  const std::vector<int>& doubts() const { return doubts_; }

  int payer = itself;
  int doubt = 0;         ///< Run-time conditions round the code that is being emitted.
  bool repeats = false;  ///< It is a second expansion of a function, and takes no memory.

 private:
  Kernel& kernel_;
  std::map<std::int32_t, int> unpaid_;  ///< By access.
  std::vector<int> doubts_;
  std::vector<bool> stored_;
};

/// Drops the instructions that neither cost nor do anything.
void remove_idle_instructions(std::vector<Instruction>& code);

}  // namespace weft::tungsten
