// The cost of one instruction, and the steps of the pricing pass that make it up.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "image/kernel.hpp"
#include "languages/link/pricing/facts.hpp"
#include "machine/machine_spec.hpp"

namespace weft::linking {

struct Bill {
  int cycles = 0;
  int jump_cycles = 0;  ///< See Instruction.
  std::vector<Charge> charges;

  void add(int amount, std::string_view cause);
  /// A rule that sets the speed of a vector instruction's elements.
  void mention(std::string_view cause) { charges.push_back({0, cause}); }
};

/// Marks the operands for which there is no register left as `spilled`. See spills.cpp.
void spill(const Kernel& kernel, std::span<Facts> facts, const MachineSpec& machine);

/// Adds what it takes to bring the operands to the instruction, and its result to memory.
/// See operand_cost.cpp.
void charge_operands(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                     Bill& bill);

/// Of either sign.
bool is_power_of_two(const Operand& constant);

/// Of one element that takes longer than an operation.
std::optional<int> slow_cycles(Op op, const Facts& facts, const ScalarSpec& cost);

/// Adds the instruction itself. See scalar_cost.cpp.
void charge_scalar(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                   Bill& bill);

/// Adds the start of a vector instruction, and prices the rows and groups of its loop.
/// See vector_cost.cpp.
void charge_vector(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                   Kernel& kernel, Bill& bill);

/// For a `begin_operation` or a `run_operation`, and the groups of the operation. See
/// operation_cost.cpp.
void charge_operation(const Instruction& instruction, const Facts& facts,
                      const MachineSpec& machine, Kernel& kernel, Bill& bill);

}  // namespace weft::linking
