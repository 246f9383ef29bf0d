// Emits vector operations, and the descriptors that they read.
#pragma once

#include "image/vector_operation.hpp"
#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

/// A descriptor of this type, all of whose words but the first four are 0.
Value make_descriptor(Unit& unit, const Type* type, Word form, std::array<Value, 3> words);
Value with_word(const Value& descriptor, int word, Value value);
/// One that stays on the element at a pointer, for as long as the other operands last.
Value descriptor_of_one(Unit& unit, const Value& pointer);
Value descriptor_of_fifo(Unit& unit, const Value& fifo);

class OperationWriter {
 public:
  OperationWriter(Unit& unit, std::string name) : operation{std::move(name)}, unit_(unit) {}

  /// Puts the descriptor where the machine can read it, unless it lies there already.
  VectorOperand described(const Value& descriptor, MachineType type);
  /// Likewise, but a real compiler would need no descriptor there, so it costs nothing.
  VectorOperand stepped(const Value& descriptor, MachineType type);
  void emit();

  VectorOperation operation;

 private:
  Unit& unit_;
  int descriptors_ = 0;
  int variable_descriptors_ = 0;
};

/// Writes a number of a word or two, so many times, from a pointer on.
void fill(Unit& unit, const Value& to, const Value& number, std::int64_t count);
/// Copies from one pointer to another or, if `from` is void, writes zeros.
void copy_words(Unit& unit, const Value& to, const Value& from, std::int64_t words);

}  // namespace weft::csl
