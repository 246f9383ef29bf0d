#include "engine/forward/steering.hpp"

#include <algorithm>

#include "base/distinct.hpp"

namespace weft::engine::forward {
namespace {

Operand pair_at(std::int32_t address) { return {Operand::Kind::direct, Type::u32, address}; }

std::vector<Operand> variables_of(const Instruction& instruction, const Kernel& kernel) {
  std::vector<Operand> found;
  std::span<const VectorRange> ranges;
  if (instruction.vector >= 0) ranges = kernel.vectors[instruction.vector].ranges;
  const auto add = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::direct && std::ranges::count(found, operand) == 0 &&
        std::ranges::count(ranges, operand, &VectorRange::index) == 0)
      found.push_back(operand);
  };
  const auto add_both = [&](const Operand& one, const Operand& other) {
    add(one);
    add(other);
  };
  const auto add_four_words = [&](std::int32_t at) { add_both(pair_at(at), pair_at(at + 2)); };

  for (const VectorRange& range : ranges) add_both(range.low, range.high);
  for (const Operand& operand : instruction.operands()) {
    if (operand.kind == Operand::Kind::element) {
      const Access& access = kernel.accesses[operand.value];
      add(access.base);
      for (const Subscript& subscript : access.subscripts) {
        for (const Term& term : subscript.terms) add_both(term.first, term.second);
      }
    } else if (operand.kind == Operand::Kind::fifo) {
      add_four_words(kernel.fifos[operand.value].counters);
    } else if (operand.kind == Operand::Kind::descriptor) {
      add_four_words(operand.value);
      for (const Fifo& fifo : kernel.fifos) add_four_words(fifo.counters);  // It may name any.
    }
  }
  return found;
}

}  // namespace

Steering::Steering(const Kernel& kernel) {
  for (const Instruction& instruction : kernel.code) {
    variables.push_back(variables_of(instruction, kernel));
    for (const Operand& operand : instruction.operands()) {
      if (operand.kind == Operand::Kind::descriptor) descriptors.push_back(operand.value);
    }
  }
  sort_distinct(descriptors);
}

}  // namespace weft::engine::forward
