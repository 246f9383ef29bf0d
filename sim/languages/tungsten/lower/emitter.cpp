#include "languages/tungsten/lower/emitter.hpp"

namespace weft::tungsten {

using linking::Reach;

int Emitter::emit(Instruction instruction, linking::Facts facts) {
  if (placement == elided && !instruction.transfers()) facts = {linking::Purpose::elided};
  const auto operands = instruction.operands();
  for (std::size_t i = 0; i < operands.size(); ++i) describe(operands[i], facts.operands[i]);
  if (placement >= 0) facts.hoisted_to = placement;
  facts.duplicate = duplicates;
  facts.in_counted_loop = in_counted_loop;
  facts.in_microthread = in_microthread;
  instruction.unguarded |= unguarded;
  facts_.push_back(facts);
  condition_depths_.push_back(condition_depth);
  kernel_.code.push_back(std::move(instruction));
  return here() - 1;
}

void Emitter::describe(const Operand& operand, linking::OperandFacts& facts) {
  switch (operand.kind) {
    case Operand::Kind::immediate: facts.reach = Reach::constant; break;
    case Operand::Kind::direct:
      facts.reach = operand.value < 0 || scalars.contains(operand.value) ? Reach::in_register
                                                                         : Reach::in_memory;
      break;
    case Operand::Kind::descriptor:
      if (nested_walks.contains(operand.value)) facts.reach = Reach::nested_walk;
      break;
    case Operand::Kind::element: {
      linking::OperandFacts& element = elements_[operand.value];
      facts.reach = element.reach;
      facts.displacement = element.displacement;
      facts.address_steps = std::exchange(element.address_steps, 0);
      break;
    }
    default: break;
  }
}

Operand Emitter::element(Access access, Type type, linking::OperandFacts facts) {
  kernel_.accesses.push_back(std::move(access));
  elements_.push_back(facts);
  return {Operand::Kind::element, type, static_cast<std::int32_t>(elements_.size()) - 1};
}

}  // namespace weft::tungsten
