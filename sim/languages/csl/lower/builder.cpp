#include "languages/csl/lower/builder.hpp"

#include "languages/csl/limits.hpp"

namespace weft::csl {

using linking::Reach;

linking::OperandFacts Builder::facts_of(const Operand& operand) const {
  switch (operand.kind) {
    case Operand::Kind::immediate: return {Reach::constant};
    case Operand::Kind::direct: return {operand.value < 0 ? Reach::in_register : Reach::in_memory};
    case Operand::Kind::element: break;
    default: return {};
  }
  int terms = 0;
  for (const Subscript& subscript : kernel.accesses[operand.value].subscripts)
    terms += static_cast<int>(subscript.terms.size());
  if (terms == 0) return {Reach::in_memory};
  return {.reach = Reach::indexed, .address_steps = 2 * (terms - 1)};
}

linking::Facts& Builder::emit(Instruction instruction, Purpose purpose) {
  instruction.span = *span;
  if (size() == max_instructions)
    fail(Code{"csl-limit"}, *span, "the code has more than {} instructions", max_instructions);
  linking::Facts& facts = facts_.emplace_back(linking::Facts{.purpose = purpose});
  for (int i = 0; const Operand& operand : instruction.operands())
    facts.operands[i++] = facts_of(operand);
  kernel.code.push_back(std::move(instruction));
  return facts;
}

void Builder::emit_with(Message message, Instruction instruction, Purpose purpose) {
  instruction.target = static_cast<std::int32_t>(kernel.messages.size());
  kernel.messages.push_back(std::move(message));
  emit(std::move(instruction), purpose);
}

Operand Builder::compute(Op op, weft::Type type, std::array<Operand, 3> sources, Purpose purpose) {
  const Operand result = temporary(weft::is_comparison(op) ? weft::Type::u16
                                   : op == Op::to_float    ? weft::Type::f32
                                                           : type);
  const auto& [a, b, c] = sources;
  emit({.op = op, .type = type, .destination = result, .a = a, .b = b, .c = c}, purpose);
  return result;
}

void Builder::move(Operand to, Operand from, Purpose purpose) {
  if (to != from) emit({.op = Op::move, .type = to.type, .destination = to, .a = from}, purpose);
}

bool Builder::ends_with(Operand temporary) const {
  return size() > last_bound_ && is_arithmetic(kernel.code.back().op) &&
         kernel.code.back().destination == temporary;
}

bool Builder::redirect(Operand temporary, Operand to) {
  if (!ends_with(temporary) || facts_.back().purpose == Purpose::elided ||
      to.type != temporary.type)
    return false;
  kernel.code.back().destination = to;
  facts_.back().operands[0] = facts_of(to);
  return true;
}

Operand Builder::element(weft::Type type, Access access) {
  kernel.accesses.push_back(std::move(access));
  return {Operand::Kind::element, type, static_cast<std::int32_t>(kernel.accesses.size() - 1)};
}

Label Builder::label() {
  labels_.push_back(-1);
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::bind(Label label) {
  last_bound_ = size();
  labels_[static_cast<int>(label)] = static_cast<std::int32_t>(size());
}

void Builder::jump(Label label, Purpose purpose) {
  emit({.op = Op::jump, .target = static_cast<std::int32_t>(label)}, purpose);
}

void Builder::jump_if(bool outcome, Operand condition, Label label) {
  const bool compares = ends_with(condition) && weft::is_comparison(kernel.code.back().op);
  if (compares) facts_.back().purpose = Purpose::test;
  // The hardware jumps on either outcome, so turning one into the other is free.
  if (outcome) {
    condition = compute(Op::equal, condition.type, {condition, immediate(condition.type, 0)},
                        Purpose::elided);
  }
  emit({.op = Op::jump_if_zero, .a = condition, .target = static_cast<std::int32_t>(label)})
      .compares = compares;
}

int Builder::table_entry(Label label) {
  table_.push_back(label);
  if (table_.size() > 0xffff) fail(Code{"csl-limit"}, *span, "the code has more than 65,535 calls");
  return static_cast<int>(table_.size());
}

void Builder::return_from(Label entry, Operand return_to, bool may_be_inlined) {
  routines_.push_back({position_of(entry), static_cast<std::int32_t>(size()), may_be_inlined});
  emit({.op = Op::jump_through, .a = return_to});
}

void Builder::truncate(std::size_t size) {
  if (size == this->size()) return;
  kernel.code.resize(size);
  facts_.resize(size);
  for (std::int32_t& position : labels_) {
    if (position > static_cast<std::int32_t>(size)) position = -1;
  }
  last_bound_ = size;
}

std::int32_t Builder::memory(std::int64_t words, int alignment_words) {
  const std::size_t start =
      (kernel.memory.size() + alignment_words - 1) / alignment_words * alignment_words;
  kernel.memory.resize(start + words);
  return static_cast<std::int32_t>(start);
}

std::int32_t Builder::permanent(int words) {
  const std::size_t end = registers_.size() + words;
  registers_.resize(words > 1 ? end + end % 2 : end);
  return -static_cast<std::int32_t>(registers_.size());
}

std::int32_t Builder::temporary(int words) {
  const auto free = released_.find(words);
  taken_.emplace_back(words, free == released_.end() ? permanent(words) : free->second);
  if (free != released_.end()) released_.erase(free);
  return taken_.back().second;
}

std::vector<Operand> Builder::temporary_words() const {
  std::vector<Operand> all;
  for (const auto& [words, address] : taken_) {
    for (int i = 0; i < words; ++i) all.push_back(direct(weft::Type::u16, address + i));
  }
  return all;
}

void Builder::release(std::size_t kept) {
  for (; taken_.size() > kept; taken_.pop_back()) released_.insert(taken_.back());
}

void Builder::begin_function() {
  taken_.clear();
  released_.clear();
}

Word& Builder::word(std::int32_t address) {
  return address < 0 ? registers_[-1 - address] : kernel.memory[address];
}

Kernel Builder::finish(const MachineSpec& machine) && {
  emit({.op = Op::end});
  for (Instruction& instruction : kernel.code) {
    if (has_code_target(instruction.op)) instruction.target = labels_[instruction.target];
  }
  kernel.jump_table = {-1};
  for (const Label entry : table_) kernel.jump_table.push_back(position_of(entry));
  registers_.resize(registers_.size() + registers_.size() % 2);
  kernel.registers.assign(registers_.rbegin(), registers_.rend());
  if (!kernel.operations.empty()) reserve_latches(kernel, machine);
  apply_habits(kernel, routines_, facts_);
  linking::price(kernel, std::move(facts_), machine);
  return std::move(kernel);
}

}  // namespace weft::csl
