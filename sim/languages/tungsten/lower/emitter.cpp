#include "languages/tungsten/lower/emitter.hpp"

namespace weft::tungsten {

int Emitter::emit(Instruction instruction, linking::Facts facts) {
  for (const Operand& operand : instruction.operands()) {
    if (operand.kind != Operand::Kind::element) continue;
    if (const auto steps = address_steps_.extract(operand.value))
      facts.address_steps += steps.mapped();
  }
  if (placement == elided && !instruction.transfers()) facts = {linking::Purpose::elided};
  if (placement >= 0) facts.hoisted_to = placement;
  facts.duplicate = duplicates;
  instruction.unguarded |= unguarded;
  facts_.push_back(facts);
  condition_depths_.push_back(condition_depth);
  kernel_.code.push_back(std::move(instruction));
  return here() - 1;
}

Operand Emitter::element(Access access, Type type, int address_steps) {
  const auto index = static_cast<std::int32_t>(kernel_.accesses.size());
  kernel_.accesses.push_back(std::move(access));
  if (address_steps > 0) address_steps_[index] = address_steps;
  return {Operand::Kind::element, type, index};
}

}  // namespace weft::tungsten
