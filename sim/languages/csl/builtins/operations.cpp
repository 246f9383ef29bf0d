// The builtins that work on DSDs: `@fadds` and its kin.
#include <algorithm>

#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/lower/operations.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

struct Signature {
  std::string_view name;
  Op op;
  MachineType type;  ///< In which it works.
  MachineType result;
  std::vector<MachineType> sources;
};

const std::vector<Signature>& signatures() {
  using enum weft::Type;
  static const std::vector<Signature> all{
      {"@mov16", Op::move, u16, u16, {u16}},
      {"@mov32", Op::move, u32, u32, {u32}},
      {"@fmovh", Op::move, f16, f16, {f16}},
      {"@fmovs", Op::move, f32, f32, {f32}},
      {"@fh2s", Op::move, f32, f32, {f16}},
      {"@fs2h", Op::move, f32, f16, {f32}},
      {"@fh2xp16", Op::move, f16, i16, {f16}},
      {"@fs2xp16", Op::move, f32, i16, {f32}},
      {"@xp162fh", Op::move, f16, f16, {i16}},
      {"@xp162fs", Op::move, f32, f32, {i16}},
      {"@add16", Op::add, u16, u16, {u16, u16}},
      {"@sub16", Op::subtract, u16, u16, {u16, u16}},
      {"@and16", Op::bit_and, u16, u16, {u16, u16}},
      {"@or16", Op::bit_or, u16, u16, {u16, u16}},
      {"@xor16", Op::bit_xor, u16, u16, {u16, u16}},
      {"@sll16", Op::shift_left, u16, u16, {u16, u16}},
      {"@slr16", Op::shift_right, u16, u16, {u16, u16}},
      {"@sar16", Op::shift_right, i16, i16, {i16, i16}},
      {"@clz", Op::count_leading_zeros, u16, u16, {u16}},
      {"@ctz", Op::count_trailing_zeros, u16, u16, {u16}},
      {"@popcnt", Op::count_ones, u16, u16, {u16}},
      {"@fabsh", Op::absolute, f16, f16, {f16}},
      {"@fabss", Op::absolute, f32, f32, {f32}},
      {"@fnegh", Op::negate, f16, f16, {f16}},
      {"@fnegs", Op::negate, f32, f32, {f32}},
      {"@faddh", Op::add, f16, f16, {f16, f16}},
      {"@faddhs", Op::add, f32, f32, {f32, f16}},
      {"@fadds", Op::add, f32, f32, {f32, f32}},
      {"@fsubh", Op::subtract, f16, f16, {f16, f16}},
      {"@fsubs", Op::subtract, f32, f32, {f32, f32}},
      {"@fmulh", Op::multiply, f16, f16, {f16, f16}},
      {"@fmuls", Op::multiply, f32, f32, {f32, f32}},
      {"@fmaxh", Op::maximum, f16, f16, {f16, f16}},
      {"@fmaxs", Op::maximum, f32, f32, {f32, f32}},
      {"@fmach", Op::multiply_add, f16, f16, {f16, f16, f16}},
      {"@fmachs", Op::multiply_add, f32, f32, {f32, f16, f16}},
      {"@fmacs", Op::multiply_add, f32, f32, {f32, f32, f32}},
  };
  return all;
}

const Type* type_called(Unit& unit, MachineType type) {
  return unit.types.called(std::string(traits_of(type).name));
}

bool may_be_fifo(const Unit& unit, const Value& value) {
  return value.type == unit.types.fifo || value.type->name.starts_with("dsr_fifo");
}

VectorOperand vector_operand(Unit& unit, OperationWriter& writer, const Value& vector,
                             MachineType type) {
  if (vector.type == unit.types.fifo)
    return writer.described(descriptor_of_fifo(unit, vector), type);
  if (!is_dsr(vector.type)) return writer.described(vector, type);
  return {.type = type,
          .descriptor = address_of_dsr(unit, vector),
          .descriptor_words = vector_descriptor::long_words};
}

/// The builtins that only move bits, or add them, take any number of the right size.
Value scalar_for(Unit& unit, const Value& given, MachineType wanted) {
  const Type* type = type_called(unit, wanted);
  const Value value = given.type->is(Type::Kind::pointer) && type->is_float()
                          ? load(unit, dereference(unit, given))
                          : given;
  if (type->is_float())
    return value.type->is_float() ? cast(unit, value, type) : coerce(unit, value, type);
  const bool keeps_bits = value.type->is_float() || value.type->bit_size() == type->bits;
  return keeps_bits ? bit_cast(unit, value, type) : cast(unit, value, type);
}

void read_options(Unit& unit, const Value& options, VectorOperation& operation) {
  const Settings settings(unit, options);
  settings.allow({"async", "activate", "unblock", "on_control", "index", "ut_id", "priority"});
  const auto word_of = [&](const std::optional<Value>& value) {
    return value ? register_of(unit, as_word(unit, *value)) : Operand{};
  };
  operation.asynchronous = settings.flag("async");
  operation.index = word_of(settings.get("index"));
  operation.microthread = word_of(settings.get("ut_id"));
  operation.on_end = word_of(action_in(unit, options));
  if (const std::optional<Value> on_control = settings.get("on_control"))
    operation.on_control = word_of(action_in(unit, *on_control));
}

/// A pointer as the destination stays on one element. Given a scalar as well, that is where a sum
/// starts, and the first source is then the result so far.
Value destination_of(Unit& unit, const Value& given, std::vector<Value>& sources,
                     MachineType type) {
  if (is_vector(unit, given) && given.type != unit.types.fabric_in) return given;
  if (!given.type->is(Type::Kind::pointer))
    unit.expected("a destination: a DSD, a DSR or a pointer", given);
  Value one = descriptor_of_one(unit, settled(unit, given));
  const auto vectors =
      std::ranges::count_if(sources, [&](const Value& it) { return is_vector(unit, it); });
  if (vectors == 0) return with_word(one, vector_descriptor::length, unit.word(1));
  if (sources.size() == 2 && !is_vector(unit, sources[0])) {
    Place sum = dereference(unit, given);
    sum.type = type_called(unit, type);
    store(unit, sum, scalar_for(unit, std::exchange(sources[0], one), type));
  }
  return one;
}

Value operate(const Use& use) {
  Unit& unit = use.unit;
  const Signature& signature = *std::ranges::find(signatures(), use.node.text, &Signature::name);
  const Value target = use.value(0);
  std::vector<Value> sources;
  for (const MachineType type : signature.sources) {
    sources.push_back(use.value(sources.size() + 1, type_called(unit, type)));
    if (sources.back().type == unit.types.fabric_out) unit.expected("a source", sources.back());
  }
  OperationWriter writer(unit, use.node.text);
  VectorOperation& operation = writer.operation;
  operation.op = signature.op;
  operation.type = signature.type;
  read_options(unit, use.record(sources.size() + 1), operation);
  const Value destination = destination_of(unit, target, sources, signature.result);
  operation.destination = vector_operand(unit, writer, destination, signature.result);
  for (std::size_t i = 0; const Value& source : sources) {
    const Scoped at(unit.at, &use.node[i + 1]);
    const MachineType type = signature.sources[i];
    operation.sources[i++] =
        is_vector(unit, source)
            ? vector_operand(unit, writer, source, type)
            : VectorOperand{type, register_of(unit, scalar_for(unit, source, type))};
  }
  // CSL has the sum first, and the machine has it last.
  if (signature.op == Op::multiply_add)
    std::ranges::rotate(operation.sources, &operation.sources[1]);
  sources.push_back(destination);
  const bool may_end_early =
      !operation.asynchronous &&
      std::ranges::any_of(sources, [&](const Value& it) { return may_be_fifo(unit, it); });
  if (may_end_early) operation.outcome = unit.builder.temporary(MachineType::u16);
  const Value outcome =
      may_end_early ? Value{unit.types.boolean, Computed{operation.outcome}} : unit.truth(true);
  writer.emit();
  return outcome;
}

Value drop_data(const Use& use) {
  Unit& unit = use.unit;
  const Value source = use.value(0);
  if (source.type != unit.types.fabric_in && !is_dsr(source.type))
    unit.expected("a `fabin_dsd`", source);
  OperationWriter writer(unit, use.node.text);
  writer.operation.type = MachineType::u32;
  writer.operation.drops_data = true;
  read_options(unit, use.record(1), writer.operation);
  writer.operation.sources[0] = vector_operand(unit, writer, source, MachineType::u32);
  writer.emit();
  return unit.truth(true);
}

/// `@fnorms` and `@fscales`, and those for f16, which work on one value.
Value on_exponent(const Use& use) {
  Unit& unit = use.unit;
  const Type* type = use.node.text.ends_with('h') ? unit.types.f16 : unit.types.f32;
  const Place result = dereference(unit, use.as(0, unit.types.pointer(type)));
  std::vector<Value> arguments{cast(unit, use.as(1, type), unit.types.f32)};
  if (use.count() > 2) arguments.push_back(use.as(2, unit.types.i16));
  store(unit, result,
        cast(unit, call_support(unit, use.count() > 2 ? "scale" : "significand", arguments), type));
  return unit.truth(true);
}

}  // namespace

bool is_vector(const Unit& unit, const Value& value) {
  return value.type->is(Type::Kind::descriptor) || value.type == unit.types.fifo ||
         is_dsr(value.type);
}

std::span<const Builtin> operation_builtins() {
  static const std::vector<Builtin> all = [] {
    std::vector<Builtin> table{{"@dfilt", 2, 2, drop_data},
                               {"@fnormh", 2, 2, on_exponent},
                               {"@fnorms", 2, 2, on_exponent},
                               {"@fscaleh", 3, 3, on_exponent},
                               {"@fscales", 3, 3, on_exponent}};
    for (const Signature& one : signatures())
      table.push_back({one.name, one.sources.size() + 1, one.sources.size() + 2, operate});
    return table;
  }();
  return all;
}

}  // namespace weft::csl
