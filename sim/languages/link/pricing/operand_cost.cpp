// What it takes to get at an instruction's operands.
//
// The hardware computes on registers and on descriptors. A value at a known address takes a load or
// a store of its own. One register, the index register, can be added to a descriptor's address, so
// one operand of an instruction can be indexed cheaply. For any other, the descriptor's address
// must be read, added to and written back, and the pipeline waits for that write.
#include <cmath>

#include "image/arithmetic.hpp"
#include "languages/link/pricing/bill.hpp"

namespace weft::linking {
namespace {

/// An instruction has room for a small whole number, and for a float that is 0 or a power of two.
bool fits_in_instruction(const Operand& constant) {
  constexpr int limit = 8;
  const double number = as_number(constant.type, static_cast<Bits>(constant.value));
  return is_float(constant.type) ? number == 0 || is_power_of_two(constant)
                                 : std::abs(number) < limit;
}

}  // namespace

bool is_power_of_two(const Operand& constant) {
  const double number = as_number(constant.type, static_cast<Bits>(constant.value));
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5;
}

void charge_operands(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                     Bill& bill) {
  const int operation = machine.scalar.operation;
  const bool is_vector = instruction.vector >= 0;
  bool has_index_register = true;
  const auto operands = instruction.operands();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const OperandFacts& operand = facts.operands[i];
    bill.add(operand.address_steps * operation, "address");
    switch (operand.reach) {
      case Reach::at_hand:
      case Reach::in_register: break;
      case Reach::constant:
        bill.add(facts.constants_loaded || fits_in_instruction(operands[i]) ? 0 : operation,
                 "constant");
        break;
      case Reach::spilled: bill.add(operation, "spill"); break;
      case Reach::in_memory: bill.add(operation, i == 0 ? "store" : "load"); break;
      case Reach::stepped:
        bill.add(is_vector ? machine.compiler.descriptor_load : 0, "descriptor");
        break;
      case Reach::nested_walk: bill.add(machine.scalar.reload, "reload"); break;
      case Reach::indexed:
        if (!is_vector && machine.compiler.indexes_by_loads != 0) {
          bill.add(2 * operation, "index");
        } else if (has_index_register) {
          bill.add(operation, "index");
          has_index_register = false;
        } else {
          bill.add(machine.scalar.repoint, "repoint");
        }
    }
  }
}

}  // namespace weft::linking
