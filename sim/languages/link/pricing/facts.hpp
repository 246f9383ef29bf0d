// What a front end tells the pricing pass about its code.
//
// An instruction of Weft can do more than one of the hardware: any operand may lie in memory, at
// any address. A front end also emits copies that a real compiler would have removed, because the
// values must still be worked out. So beside each instruction it states facts, such as "this
// operand is an element whose address is known only in the run". A front end never names a cycle.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace weft::linking {

/// What an instruction is there for, where its operation does not say.
enum class Purpose : std::uint8_t {
  ordinary,
  elided,      ///< A real compiler emits nothing for it: an inlined call, the work for a `print`.
  rename,      ///< A copy that is free if both of its ends are in registers.
  set_up,      ///< A `spend` that stands for readying the descriptor of a receive, before its wait.
  resume,      ///< A `spend` that stands for the task which a finished microthread starts.
  rejoin,      ///< A jump from the end of the last arm of an `if` to what follows it anyway.
  loop_entry,  ///< It sets a loop's index, even if that takes only a `move`.
  way_back,    ///< The return of a function that a compiler inlines. It costs a plain jump.
  test,        ///< A comparison that only a branch reads, so its result need not become a number.
};

/// How an instruction of the hardware gets at an operand.
enum class Reach : std::uint8_t {
  at_hand,      ///< A queue, a loaded descriptor, an address as a number; or there is no operand.
  constant,     ///< Known to the compiler.
  in_register,  ///< A scalar variable or a partial result, unless the registers run out.
  spilled,      ///< Such a value, when they have.
  in_memory,    ///< An element or field whose address the compiler knows.
  stepped,      ///< Through a descriptor that steps along with the loop or vector instruction.
  indexed,      ///< At an offset that the run works out.
  nested_walk,  ///< Through a descriptor that lasts, and has more than one level.
};

struct OperandFacts {
  Reach reach = Reach::at_hand;
  bool varies = false;    ///< From one element of a vector instruction to the next.
  bool computed = false;  ///< It is the result of another operation in the same expression.
  int address_steps = 0;  ///< The shifts, multiplies and adds that work out its address.
  /// Words from where its array lies in Weft to where the vendor's compiler would have put it.
  int displacement = 0;
};

/// What a conditional jump belongs to.
enum class Construct : std::uint8_t {
  arms,          ///< An `if`.
  selection,     ///< One whose arms are so short that both run, each under a predicate.
  tested_loop,   ///< A loop that compares before every pass.
  counted_loop,  ///< A loop with no choices in it, whose passes a descriptor counts.
};

/// What a front end knows of one instruction that the instruction does not show.
struct Facts {
  Purpose purpose = Purpose::ordinary;
  std::array<OperandFacts, 4> operands{};  ///< In the order of Instruction::operands.
  /// The entry of a loop in which this does not vary. That instruction then bears its cost.
  std::optional<int> hoisted_to;
  /// It is a further expansion of a function that is stored once, and takes no memory.
  bool duplicate = false;
  bool in_counted_loop = false;
  bool constants_loaded = false;  ///< They were put in registers before its loop.
  /// A function or the wait for a task starts here. No register lives into it, and a jump back to
  /// it is no loop.
  bool starts_routine = false;
  bool in_microthread = false;  ///< It stands in a branch that runs beside others.

  // Of a conditional jump.
  Construct construct = Construct::arms;
  bool compares = true;  ///< Its condition is a comparison, and not a number to compare with 0.
  bool inverted =
      false;  ///< That comparison is `!=`: the hardware's `==` with the outcomes swapped.

  // Of the entry of a loop: what is done once for all its passes. Of a `begin_operation`, the last
  // two count the descriptors that it must load, and those of them that are not constants.
  int hoisted_address_steps = 0;
  int descriptors = 0;  ///< Of the operands that step with it.
  int repointed = 0;    ///< Those of them that start at an address which the run works out.

  int saved_words = 0;  ///< Of a call: the registers that the function uses.

  /// A vector instruction whose destination is also a source, and stays put along a row: a sum.
  bool accumulates = false;
  /// A sum that leaves its result in the accumulator for the next, and so need not drain.
  bool keeps_sum = false;

  const OperandFacts& source(std::size_t i) const { return operands[i + 1]; }
};

}  // namespace weft::linking
