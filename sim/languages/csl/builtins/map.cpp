// `@map`, which calls a function for each element of some DSDs.
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/operations.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

/// A DSD or DSR that `@map` goes through, an element at a time.
class Cursor {
 public:
  Cursor(Unit& unit, const Value& vector)
      : unit_(unit), vector_(vector), place_(temporary_place(unit, unit.types.mem4d)) {
    const Value words = is_dsr(vector.type) ? load(unit, place_of_dsr(unit, vector)) : vector;
    if (!words.type->is(Type::Kind::descriptor)) unit.expected("a DSD or a DSR", vector);
    address_ = unit.addresses.at(place_.variable) / 2;
    for (int i = 0; i < vector_descriptor::long_words; ++i) {
      const Value word = i < words.type->part_count() ? part_of(words, i) : unit.word(0);
      unit.code().move(direct(MachineType::u16, address_ + i), operand_of(unit, word),
                       Purpose::elided);
    }
    length_ = part_of(words, vector_descriptor::length);
    if (words.type != unit.types.mem4d) return;
    Value all = length_;
    for (int level = 0; level < max_vector_ranges - 1; ++level)
      all = apply(unit, Sign::multiply, all,
                  part_of(words, vector_descriptor::outer_lengths + level));
    const auto nest = static_cast<Word>(vector_descriptor::Kind::nest);
    length_ =
        is_dsr(vector.type) ? if_form_is(vector_descriptor::kind_bits, nest, all, length_) : all;
  }

  const Value& length() const { return length_; }

  Value read(const Type* type) const {
    const Place cell = scratch(type);
    transfer(type, descriptor_of_one(unit_, pointer_to(unit_, cell)), true);
    return settled(unit_, load(unit_, cell));
  }
  void write(const Value& value) const { transfer(value.type, value, false); }

  /// A DSR that saves its address goes on from here the next time.
  void finish() const {
    if (!is_dsr(vector_.type)) return;
    const Place address = place_of_dsr(unit_, vector_).part(vector_descriptor::address);
    store(unit_, address,
          if_form_is(vector_descriptor::keeps_place, vector_descriptor::keeps_place,
                     load(unit_, place_.part(vector_descriptor::address)), load(unit_, address)));
  }

 private:
  Value if_form_is(Word mask, Word bits, const Value& then, const Value& otherwise) const {
    const Value form = load(unit_, place_.part(vector_descriptor::form));
    const Value masked = apply(unit_, Sign::bit_and, form, unit_.word(mask));
    return call_support(unit_, "either",
                        {apply(unit_, Sign::equal, masked, unit_.word(bits)), then, otherwise});
  }

  /// An operation writes only to memory, so an element on its way to a register passes through
  /// here.
  Place scratch(const Type* type) const {
    const auto cell =
        std::make_shared<Variable>(Variable{.name = "an element", .type = type, .is_stored = true});
    allocate_local(unit_, cell, true);
    return place_of(cell);
  }

  void transfer(const Type* type, const Value& other, bool reads) const {
    if (type->has_parts() || type->is_comptime_only || type->bytes == 1)
      unit_.expected("a number of 16 or 32 bits for `@map`", {type});
    const MachineType held = type->held();
    const VectorOperand own{
        .type = held, .descriptor = address_, .descriptor_words = vector_descriptor::long_words};
    OperationWriter writer(unit_, "@map");
    writer.operation.type = held;
    writer.operation.single = true;
    writer.operation.destination = reads ? writer.stepped(other, held) : own;
    writer.operation.sources[0] = reads ? own : VectorOperand{held, register_of(unit_, other)};
    writer.emit();
  }

  Unit& unit_;
  Value vector_;
  Place place_;
  std::int32_t address_ = 0;
  Value length_;
};

Value map(const Use& use) {
  Unit& unit = use.unit;
  const Value callback = use.value(0);
  const Function* function = callback.get<Function>();
  if (function == nullptr) unit.expected("a function", callback);
  const std::size_t inputs = parameters_of(*function->declaration).size();
  if (use.count() - 1 != inputs && use.count() - 1 != inputs + 1)
    unit.fail(Code{"csl-type"}, "`{}` takes {} arguments", function->declaration->text, inputs);
  std::vector<Value> values;
  std::vector<std::optional<Cursor>> cursors(use.count() - 1);
  std::optional<Value> count;
  for (std::optional<Cursor>& cursor : cursors) {
    values.push_back(use.value(values.size() + 1));
    if (!is_vector(unit, values.back())) {
      values.back() = settled(unit, values.back());
      continue;
    }
    const Value& length = cursor.emplace(unit, values.back()).length();
    count = count ? call_support(unit, "least", {*count, length}) : length;
  }
  if (!count) unit.fail(Code{"csl-type"}, "`@map` needs a DSD or a DSR");
  repeat(unit, *count, [&] {
    const Value result = call(unit, callback, inputs, [&](std::size_t i, const Type* type, bool) {
      return cursors[i] ? cursors[i]->read(type) : coerce(unit, values[i], type);
    });
    if (values.size() == inputs) return;
    if (cursors.back()) return cursors.back()->write(result);
    const Place output = dereference(unit, values.back());
    store(unit, output, coerce(unit, result, output.type));
  });
  for (const std::optional<Cursor>& cursor : cursors) {
    if (cursor) cursor->finish();
  }
  return unit.none();
}

constexpr auto of_maps = std::to_array<Builtin>({
    {"@map", 2, any_number, map},
});

}  // namespace

std::span<const Builtin> map_builtins() { return of_maps; }

}  // namespace weft::csl
