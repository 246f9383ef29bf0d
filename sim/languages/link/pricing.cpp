#include "languages/link/pricing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft::linking {
namespace {

/// A compiler turns a division by a constant into a multiplication.
bool uses_divider(Op op, const Facts& facts) {
  const bool divides = op == Op::divide || op == Op::remainder;
  return op == Op::square_root || (divides && !facts.sources[1].constant);
}

/// Of one element that takes longer than an operation.
std::optional<int> slow_cycles(Op op, const Facts& facts, const ScalarSpec& cost) {
  if (uses_divider(op, facts)) return cost.divide;
  if (is_float_function(op) && op != Op::floor) return cost.function;
  return std::nullopt;
}

int scalar_cycles(const Instruction& instruction, const Facts& facts, const ScalarSpec& cost) {
  switch (facts.purpose) {
    case Purpose::elided: return 0;
    case Purpose::loop_entry: return cost.loop;
    case Purpose::dispatch: return cost.operation;
    case Purpose::ordinary: break;
  }
  // Most of a transfer's cost is that of setting up a descriptor for it.
  if (instruction.transfers() && !instruction.is_described()) return cost.transfer;
  if (const std::optional<int> slow = slow_cycles(instruction.op, facts, cost)) return *slow;
  switch (instruction.op) {
    case Op::call: return cost.call;
    case Op::jump: return cost.jump;
    case Op::jump_if_zero: return cost.branch;
    case Op::enter_range:
    case Op::step_range: return cost.loop;
    case Op::fork:
    case Op::spawn: return cost.launch;
    case Op::join: return cost.join;
    // These only mark the code or report on it, and must not disturb what they measure.
    case Op::begin_pass:
    case Op::leave_endless:
    case Op::end:
    case Op::begin_phase:
    case Op::end_phase:
    case Op::print:
    case Op::assert_nonzero: return 0;
    default: return cost.operation;
  }
}

int elements_a_cycle(const Instruction& instruction, const Facts& facts, const VectorSpec& vector) {
  const auto is_power_of_two = [&](std::size_t i) {
    const Operand source = instruction.sources()[i];
    const double number = as_number(source.type, static_cast<Bits>(source.value));
    int exponent = 0;
    return facts.sources[i].constant && std::abs(std::frexp(number, &exponent)) == 0.5;
  };
  if (facts.accumulates || is_multiply_add(instruction.op)) return vector.multiply_rate;
  switch (instruction.op) {
    case Op::move: return vector.move_rate;
    case Op::multiply:
      return is_power_of_two(0) || is_power_of_two(1) ? vector.scale_rate : vector.multiply_rate;
    case Op::divide: return is_power_of_two(1) ? vector.scale_rate : vector.multiply_rate;
    case Op::remainder: return vector.multiply_rate;
    case Op::add:
    case Op::subtract:
      return facts.sources[0].varies && facts.sources[1].varies ? vector.add_rate
                                                                : vector.scale_rate;
    default: return vector.add_rate;
  }
}

/// The compiler is taken to place arrays well, so only those that the program placed can clash.
bool may_clash(const Instruction& instruction, const Facts& facts, const Kernel& kernel) {
  int arrays = 0;
  for (std::size_t i = 0; i < facts.sources.size(); ++i) {
    const Operand source = instruction.sources()[i];
    if (source.kind != Operand::Kind::element || kernel.accesses[source.value].subscripts.empty())
      continue;
    if (!facts.sources[i].placed) return false;
    ++arrays;
  }
  return is_multiply_add(instruction.op) && arrays == 2;
}

/// The step to the next row shows in published figures for long rows, and not for short ones.
bool has_long_rows(const VectorLoop& loop, const VectorSpec& vector) {
  const VectorRange& row = loop.ranges.back();
  return loop.ranges.size() > 1 && row.low.kind == Operand::Kind::immediate &&
         row.high.kind == Operand::Kind::immediate &&
         std::int64_t{row.high.value} - row.low.value >
             std::int64_t{vector.short_row_groups} * vector.group;
}

/// Prices the rows and groups of a vector instruction, and gives the cycles of its start.
int price_vector(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                 Kernel& kernel) {
  const VectorSpec& vector = machine.vector;
  VectorLoop& loop = kernel.vectors[instruction.vector];
  const int rate = elements_a_cycle(instruction, facts, vector);
  if (const std::optional<int> slow = slow_cycles(instruction.op, facts, machine.scalar)) {
    loop.group = 1;
    loop.group_cycles = *slow;
  } else if (instruction.is_described()) {
    loop.group = std::min(vector.transfer_rate, rate);
  } else if (instruction.transfers()) {
    const int wavelets = std::min(vector.transfer_rate, rate);
    // A copy to or from memory that is more than a wavelet wide works in groups, as memory does.
    const bool relays = instruction.destination.is_channel() && instruction.a.is_channel();
    const bool grouped = instruction.op == Op::move && !relays && wavelets > 1;
    const int group = std::min({vector.group, std::ranges::min(machine.core.input_queues),
                                std::ranges::min(machine.core.output_queues)});
    loop.group = grouped ? std::max(group, wavelets) : wavelets;
    loop.group_cycles = (loop.group + wavelets - 1) / wavelets;
  } else {
    loop.group = vector.group;
    loop.group_cycles = (vector.group + rate - 1) / rate;
    if (has_long_rows(loop, vector)) loop.row_cycles = machine.scalar.operation;
    if (may_clash(instruction, facts, kernel))
      loop.clash_group_cycles = loop.group_cycles * vector.bank_clash;
  }
  // A descriptor that is already loaded needs no start.
  if (facts.accumulates && !facts.keeps_sum)
    loop.row_cycles = instruction.is_described() ? vector.start : vector.dot_row;
  return facts.accumulates || instruction.is_described() ? 0 : vector.start;
}

void drop_idle_instructions(Kernel& kernel) {
  std::vector<Instruction>& code = kernel.code;
  std::vector<int> moved_to;
  std::vector<Instruction> kept;
  for (Instruction& instruction : code) {
    moved_to.push_back(static_cast<int>(kept.size()));
    const bool falls_through =
        instruction.op == Op::jump && instruction.target == std::ssize(moved_to);
    if (instruction.cycles > 0 || (instruction.op != Op::call && !falls_through))
      kept.push_back(std::move(instruction));
  }
  for (Instruction& instruction : kept) {
    if (has_code_target(instruction.op)) instruction.target = moved_to[instruction.target];
  }
  for (Task& task : kernel.tasks) task.entry = moved_to[task.entry];
  for (std::int32_t& entry : kernel.thread_entries) entry = moved_to[entry];
  code = std::move(kept);
}

}  // namespace

void price(Kernel& kernel, std::span<const Facts> facts, const MachineSpec& machine) {
  const int step = machine.scalar.operation;
  for (int at = 0; at < std::ssize(kernel.code); ++at) {
    Instruction& instruction = kernel.code[at];
    const Facts& known = facts[at];
    const bool is_vector = instruction.vector >= 0;
    const int cycles = known.address_steps * step +
                       (is_vector ? price_vector(instruction, known, machine, kernel)
                                  : scalar_cycles(instruction, known, machine.scalar));
    kernel.code[known.hoisted_to.value_or(at)].cycles += cycles;
    instruction.cycles += known.hoisted_address_steps * step;
    if (!known.duplicate && (cycles > 0 || is_vector))
      kernel.code_words += machine.core.instruction_words;
  }
  drop_idle_instructions(kernel);
}

}  // namespace weft::linking
