#include "languages/csl/lower/operations.hpp"

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

namespace layout = vector_descriptor;

/// The address of a descriptor that is a variable's, word for word.
std::optional<std::int32_t> address_as_it_lies(const Value& descriptor) {
  std::optional<std::int32_t> first;
  for (std::int32_t i = 0; const Value& word : descriptor.parts()->values) {
    const Computed* computed = word.get<Computed>();
    if (computed == nullptr || computed->operand.kind != Operand::Kind::direct) return std::nullopt;
    if (!first) first = computed->operand.value;
    if (computed->operand.value != *first + i++) return std::nullopt;
  }
  return *first % 2 == 0 ? first : std::nullopt;
}

std::int32_t constant_descriptor(Unit& unit, const Value& descriptor) {
  std::vector<Word> words;
  for (std::int64_t i = 0; i < descriptor.type->part_count(); ++i)
    words.push_back(bits_of(unit, part_of(descriptor, i)));
  const auto [entry, is_new] = unit.resources.constant_descriptors.try_emplace(words);
  if (is_new) {
    entry->second = unit.builder.permanent(static_cast<int>(words.size()));
    write_initial(unit, 2 * std::int64_t{entry->second}, descriptor);
  }
  return entry->second;
}

Value row_at(Unit& unit, const Value& pointer, Int length, Int stride) {
  return make_descriptor(unit, unit.types.mem1d, static_cast<Word>(layout::Kind::memory),
                         {as_word(unit, pointer), unit.word(length), unit.word(stride)});
}

}  // namespace

Value make_descriptor(Unit& unit, const Type* type, Word form, std::array<Value, 3> words) {
  std::vector<Value> all{unit.word(form), words[0], words[1], words[2]};
  all.resize(type->fields.size(), unit.word(0));
  return make_parts(type, std::move(all));
}

Value with_word(const Value& descriptor, int word, Value value) {
  std::vector<Value> words;
  for (std::int64_t i = 0; i < descriptor.type->part_count(); ++i)
    words.push_back(part_of(descriptor, i));
  words[word] = std::move(value);
  return make_parts(descriptor.type, std::move(words));
}

Value descriptor_of_one(Unit& unit, const Value& pointer) {
  return row_at(unit, pointer, vector_descriptor::any_length, 0);
}

Value descriptor_of_fifo(Unit& unit, const Value& fifo) {
  return make_descriptor(unit, unit.types.mem1d, static_cast<Word>(layout::Kind::fifo),
                         {fifo.as(unit.types.u16), unit.word(0), unit.word(0)});
}

VectorOperand OperationWriter::described(const Value& descriptor, MachineType type) {
  VectorOperand operand{.type = type,
                        .descriptor_words = static_cast<int>(descriptor.type->part_count())};
  ++descriptors_;
  if (descriptor.is_known()) {
    operand.descriptor = constant_descriptor(unit_, descriptor);
    return operand;
  }
  ++variable_descriptors_;
  if (const std::optional<std::int32_t> address = address_as_it_lies(descriptor)) {
    operand.descriptor = *address;
    return operand;
  }
  operand.descriptor = unit_.builder.temporary(operand.descriptor_words);
  for (std::int32_t next = operand.descriptor; const Value& word : descriptor.parts()->values)
    unit_.code().move(direct(MachineType::u16, next++), operand_of(unit_, word), Purpose::elided);
  return operand;
}

VectorOperand OperationWriter::stepped(const Value& descriptor, MachineType type) {
  const Scoped uncounted(descriptors_, 0);
  return described(descriptor, type);
}

void OperationWriter::emit() {
  Builder& code = unit_.code();
  const auto index = static_cast<std::int32_t>(code.kernel.operations.size());
  code.kernel.operations.push_back(std::move(operation));
  linking::Facts& facts = code.emit({.op = Op::begin_operation, .target = index});
  facts.descriptors = descriptors_;
  facts.repointed = variable_descriptors_;
  code.emit({.op = Op::run_operation, .target = index});
}

void fill(Unit& unit, const Value& to, const Value& number, std::int64_t count) {
  const MachineType type = number.type->held();
  OperationWriter writer(unit, "a copy");
  writer.operation.type = type;
  writer.operation.destination = writer.described(row_at(unit, to, count, 1), type);
  writer.operation.sources[0] = {type, operand_of(unit, number)};
  writer.emit();
}

void copy_words(Unit& unit, const Value& to, const Value& from, std::int64_t words) {
  const MachineType type = words % 2 == 0 ? MachineType::u32 : MachineType::u16;
  const std::int64_t length = words / words_of(type);
  if (from.type == unit.types.void_)
    return fill(unit, to, {unit.types.integer(16 * words_of(type), false)}, length);
  OperationWriter writer(unit, "a copy");
  writer.operation.type = type;
  writer.operation.destination = writer.described(row_at(unit, to, length, 1), type);
  writer.operation.sources[0] = writer.described(row_at(unit, from, length, 1), type);
  writer.emit();
}

}  // namespace weft::csl
