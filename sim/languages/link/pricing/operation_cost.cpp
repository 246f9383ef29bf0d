// The cycles of vector operations. Only the run knows their strides and addresses, so this sets the
// best that each can do, and the core slows it down by the rules of image/banks.hpp.
#include <algorithm>

#include "languages/link/pricing/bill.hpp"

namespace weft::linking {
namespace {

bool is_present(const VectorOperand& operand) {
  return operand.descriptor_words > 0 || operand.scalar.kind != Operand::Kind::none;
}

template <class Test>
int count_operands(const VectorOperation& operation, const Test& test) {
  int count = 0;
  for (int i = 0; i <= std::ssize(operation.sources); ++i)
    count += is_present(operation.operand(i)) && test(operation.operand(i)) ? 1 : 0;
  return count;
}

bool is_shift(Op op) { return op == Op::shift_left || op == Op::shift_right; }

/// Conversions, shifts, minima, maxima and counts of bits have no wide unit on every machine.
bool is_uncommon(const VectorOperation& operation) {
  const Op op = operation.op;
  const bool counts_bits =
      op == Op::count_leading_zeros || op == Op::count_trailing_zeros || op == Op::count_ones;
  if (op != Op::move) return counts_bits || is_shift(op) || op == Op::minimum || op == Op::maximum;
  const auto& [to, from] = std::tie(operation.destination.type, operation.sources[0].type);
  return to != from && to != Type::raw && from != Type::raw && (is_float(to) || is_float(from));
}

/// Sets the group on memory, and returns the elements that it does in a cycle.
int price_group(VectorOperation& operation, const VectorSpec& vector, Bill& bill) {
  const auto is_wide = [](const VectorOperand& operand) { return words_of(operand.type) == 2; };
  const auto is_vector = [](const VectorOperand& operand) { return operand.descriptor_words > 0; };
  const bool multiplies = operation.op == Op::multiply || is_multiply_add(operation.op);
  operation.group_cycles = 1;
  if (multiplies && is_wide(operation.sources[0]) && is_wide(operation.sources[1]))
    return operation.group = vector.multiply_rate;
  if (is_uncommon(operation) && vector.groups_all == 0) return operation.group = 1;

  const int lanes = count_operands(operation, is_wide) == 0 && !is_shift(operation.op) ? 2 : 1;
  if (lanes > 1) bill.mention("16-bit lanes");
  const int rate =
      lanes * (operation.op == Op::move                                  ? vector.move_rate
               : std::ranges::count_if(operation.sources, is_vector) > 1 ? vector.add_rate
                                                                         : vector.scale_rate);
  operation.group = vector.group * lanes;
  operation.group_cycles = (operation.group + rate - 1) / rate;
  return rate;
}

}  // namespace

void charge_operation(const Instruction& instruction, const Facts& facts,
                      const MachineSpec& machine, Kernel& kernel, Bill& bill) {
  VectorOperation& operation = kernel.operations[instruction.target];
  if (instruction.op == Op::begin_operation) {
    bill.add(machine.scalar.operation, "operation");
    // Only a thread that waits for a whole vector feels the pipeline fill and drain.
    bill.add(operation.asynchronous || operation.single ? 0 : machine.vector.start, "start");
    bill.add(facts.descriptors * machine.compiler.descriptor_load, "descriptor");
    bill.add(facts.repointed * machine.scalar.repoint, "repoint");
    return bill.add(operation.asynchronous ? machine.scalar.launch : 0, "launch");
  }
  if (const std::optional<int> slow = slow_cycles(operation.op, facts, machine.scalar)) {
    operation.group = operation.channel_group = 1;
    return bill.add(operation.group_cycles = *slow, "turn");
  }
  operation.channel_group =
      std::min(price_group(operation, machine.vector, bill), machine.vector.transfer_rate);
  bill.add(1, "turn");
}

}  // namespace weft::linking
