#include "languages/tungsten/lower/emitter.hpp"

namespace weft::tungsten {
namespace {

bool has_code_target(Op op) {
  return (op >= Op::jump && op <= Op::step_range) || op == Op::fork || op == Op::spawn;
}

}  // namespace

int Emitter::emit(Instruction instruction) {
  bool transfers = false;
  for (const Operand& operand :
       {instruction.destination, instruction.a, instruction.b, instruction.c}) {
    transfers |= operand.is_channel();
    if (operand.kind != Operand::Kind::element) continue;
    if (const auto owed = unpaid_.extract(operand.value)) instruction.cycles += owed.mapped();
  }
  if (payer == nobody && !transfers) instruction.cycles = 0;
  stored_.push_back(!repeats && (instruction.cycles > 0 || instruction.vector >= 0));
  if (payer >= 0) kernel_.code[payer].cycles += std::exchange(instruction.cycles, 0);
  doubts_.push_back(doubt);
  kernel_.code.push_back(std::move(instruction));
  return here() - 1;
}

Operand Emitter::element(Access access, Type type, int cycles) {
  const auto index = static_cast<std::int32_t>(kernel_.accesses.size());
  kernel_.accesses.push_back(std::move(access));
  if (cycles > 0 && payer != nobody) unpaid_[index] = cycles;
  return {Operand::Kind::element, type, index};
}

void Emitter::waive(int instruction) {
  kernel_.code[instruction].cycles = 0;
  stored_[instruction] = false;
}

int Emitter::stored_count() const { return static_cast<int>(std::ranges::count(stored_, true)); }

void remove_idle_instructions(std::vector<Instruction>& code) {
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
  code = std::move(kept);
}

}  // namespace weft::tungsten
