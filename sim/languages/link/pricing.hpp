// The one place where code is given its cycles, whatever language it was written in.
//
// An instruction's cost mostly follows from its operation and operands. But a front end of Weft
// does not optimise: it emits the copies and the address arithmetic that a real compiler would have
// removed or moved, because the values must still be worked out. So beside each instruction it
// states Facts, such as "a compiler would not emit this copy", and this pass turns instructions
// and facts into cycles by the numbers of the machine profile. A front end never names a cycle.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"

namespace weft::linking {

/// What an instruction is there for, where its operation does not say.
enum class Purpose : std::uint8_t {
  ordinary,
  elided,      ///< A real compiler emits nothing for it: a renamed value, an inlined call.
  loop_entry,  ///< It sets a loop's index, even if that takes only a `move`.
  dispatch,    ///< A jump back to wait for the next task, which the hardware does itself.
};

struct SourceFacts {
  bool constant = false;  ///< Known to the compiler. An address is immediate, but known only later.
  bool varies = false;    ///< From one element of a vector instruction to the next.
  bool placed = false;    ///< In an array whose bank or address the program chose.
};

/// What a front end knows of one instruction that the instruction does not show.
struct Facts {
  Purpose purpose = Purpose::ordinary;
  /// The adds and multiplies that work out the addresses of its elements.
  int address_steps = 0;
  /// The same for the loop that it enters, as far as those do not vary from pass to pass.
  int hoisted_address_steps = 0;
  /// The entry of a loop in which this does not vary. That instruction then bears its cost.
  std::optional<int> hoisted_to;
  /// It is a further expansion of a function that is stored once, and takes no memory.
  bool duplicate = false;
  /// A vector instruction whose destination is also a source, and stays put along a row: a sum.
  bool accumulates = false;
  /// A sum that leaves its result in the accumulator for the next, and so need not drain.
  bool keeps_sum = false;
  std::array<SourceFacts, 3> sources{};  ///< Of a, b and c, in an arithmetic instruction.
};

/// Sets the cycles of the kernel's instructions and vector loops, and the size of its code. Then
/// drops the instructions that neither cost nor do anything, which renumbers the rest.
/// `facts` has an entry for each instruction.
void price(Kernel& kernel, std::span<const Facts> facts, const MachineSpec& machine);

}  // namespace weft::linking
