#include "languages/csl/evaluate/conversions.hpp"

#include <cmath>

#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"
#include "languages/csl/values/numbers.hpp"

namespace weft::csl {
namespace {

bool holds_all_of(const Type& wide, const Type& narrow) {
  if (wide.is_signed == narrow.is_signed) return wide.bits >= narrow.bits;
  return wide.is_signed && wide.bits > narrow.bits;
}

Value computed_by(Unit& unit, const Type* type, Op op, MachineType as, Operand source) {
  return {type, Computed{unit.code().compute(op, as, {source}), true}};
}

/// The same register, read as another type of the same size.
Value reinterpreted(Unit& unit, const Value& value, const Type* type) {
  Operand operand = operand_of(unit, value);
  operand.type = type->held();
  return {type, Computed{operand}};
}

Value integer_to_integer(Unit& unit, const Value& value, const Type* type) {
  const Type& from = *value.type;
  if (value.is_known()) return {type, wrapped(*type, value.integer())};
  if (type->is(Type::Kind::comptime_int)) unit.expected("a number that is known", value);
  if (from.is_wide() && !type->is_wide()) return cast(unit, part_of(value, 0), type);
  if (type->is_wide()) {
    if (type->bits != 64) unit.fail(Code{"csl-unsupported"}, "`{}` is not supported", type->name);
    if (from.is_wide()) return value.as(type);
    const Value low = cast(unit, value, from.is_signed ? unit.types.i32 : unit.types.u32);
    const Value high = from.is_signed ? apply(unit, Sign::shift_right, low, unit.number(31))
                                      : Value{unit.types.u32};
    return make_parts(type, {cast(unit, low, unit.types.u32), cast(unit, high, unit.types.u32)});
  }
  const bool keeps_size = words_of(from.held()) == words_of(type->held());
  const Operand operand =
      keeps_size
          ? operand_of(unit, reinterpreted(unit, value, type))
          : unit.code().compute(Op::move, type->held(), {operand_of(unit, value)}, Purpose::rename);
  return holds_all_of(*type, from) ? Value{type, Computed{operand}} : cut_to(unit, type, operand);
}

void check_float_format(const Unit& unit, const Type* type) {
  if (type->bits == 16 && type != unit.types.f16)
    unit.fail(Code{"csl-unsupported"}, "`{}` is not supported; f16 is", type->name);
}

Value number_to_float(Unit& unit, const Value& value, const Type* type) {
  const Types& types = unit.types;
  check_float_format(unit, type);
  if (value.is_known()) {
    return {type, rounded(*type, value.type->is_float() ? value.real()
                                                        : static_cast<double>(value.integer()))};
  }
  if (type == types.comptime_float) unit.expected("a number that is known", value);
  Value single = value;
  if (value.type->is_wide()) {
    single = call_support(unit, "wide_to_float", {value});
  } else if (value.type->is_integer()) {
    single =
        computed_by(unit, types.f32, Op::to_float, value.type->held(), operand_of(unit, value));
  } else if (value.type == types.f16) {
    single = computed_by(unit, types.f32, Op::widen, MachineType::f32, operand_of(unit, value));
  }
  if (type == types.f32) return single;
  return computed_by(unit, type, Op::narrow, MachineType::f16, operand_of(unit, single));
}

Value float_to_integer(Unit& unit, const Value& value, const Type* type) {
  if (value.is_known()) {
    if (!(std::abs(value.real()) < 0x1p120))
      unit.fail(Code{"csl-type"}, "{} is no integer", to_string(value));
    return {type, wrapped(*type, static_cast<Int>(value.real()))};
  }
  const Value single = cast(unit, value, unit.types.f32);
  if (type->is_wide()) return cast(unit, call_support(unit, "float_to_wide", {single}), type);
  if (type->is_comptime_only) unit.expected("a number that is known", value);
  return cut_to(unit, type,
                unit.code().compute(Op::to_integer, type->held(), {operand_of(unit, single)}));
}

/// The integer behind a bool, an enum or a handle; any other value as it is.
Value underlying(const Unit& unit, const Value& value) {
  if (value.type->is(Type::Kind::enumeration)) return value.as(value.type->element);
  const bool is_word = value.type->is(Type::Kind::boolean) || value.type->is(Type::Kind::handle);
  return is_word ? value.as(unit.types.u16) : value;
}

std::optional<Value> coerce_integer(Unit& unit, const Value& value, const Type* type) {
  const Type& from = *value.type;
  if (!from.is_integer()) return std::nullopt;
  const bool fits = value.is_known() ? wrapped(*type, value.integer()) == value.integer()
                                     : type->is(Type::Kind::integer) && holds_all_of(*type, from);
  if (!fits && from.bits == type->bits) {
    unit.warn(Code{"csl-conversion"}, "`{}` is taken as `{}` here; `@as` would say so", from.name,
              type->name);
  } else if (!fits && value.is_known()) {
    unit.fail(Code{"csl-type"}, "{} does not fit in `{}`", value.integer(), type->name);
  } else if (!fits) {
    unit.fail(Code{"csl-type"}, "`{}` cannot hold every `{}`; `@as` converts one", type->name,
              from.name);
  }
  return integer_to_integer(unit, value, type);
}

bool may_point_as(const Type& from, const Type& to) {
  const auto is_row_of = [](const Type* array, const Type* element) {
    return array->is(Type::Kind::array) && array->element == element;
  };
  if (to.element->is(Type::Kind::opaque)) return true;
  if (from.element == to.element) return to.is_many || !from.is_many;
  if (from.is_many) return false;
  return to.is_many ? is_row_of(from.element, to.element)
                    : is_row_of(to.element, from.element) && to.element->part_count() == 1;
}

const Type* unsigned_of(Unit& unit, const Type* type) {
  return unit.types.integer(type->bit_size(), false);
}

/// What a union's field of this type holds, when `given` has set another. In the run, storing it
/// sees to that.
Value other_variant(Unit& unit, const Value& given, const Type& whole, const Type* type) {
  if (given.type->fields.size() != 1 || !given.is_known()) return {type};
  const Type* set = whole.part_type(*whole.find_field(given.type->fields[0].name));
  if (set->bit_size() == 0 || type->bit_size() == 0 || set->is_comptime_only) return {type};
  const Value bits = bit_cast(unit, coerce(unit, part_of(given, 0), set), unsigned_of(unit, set));
  return bit_cast(unit, cast(unit, bits, unsigned_of(unit, type)), type);
}

std::optional<Value> coerce_parts(Unit& unit, const Value& value, const Type* type) {
  const Type& from = *value.type;
  const bool by_name = type->is(Type::Kind::record) && !type->is_tuple();
  const bool is_loose = from.is(Type::Kind::record) && from.origin == nullptr;
  if (!is_loose && !(from.is(Type::Kind::array) && from.lengths == type->lengths))
    return std::nullopt;
  if (!by_name && (from.part_count() != type->part_count() || (is_loose && !from.is_tuple())))
    return std::nullopt;
  for (const Field& field : by_name ? from.fields : std::vector<Field>{}) {
    if (!type->find_field(field.name))
      unit.fail(Code{"csl-type"}, "`{}` has no field `{}`", to_string(type), field.name);
  }
  std::vector<Value> parts;
  for (std::int64_t i = 0, count = type->part_count(); i < count; ++i) {
    const auto place = by_name ? from.find_field(type->fields[i].name) : static_cast<int>(i);
    if (!place && !type->is_union)
      unit.fail(Code{"csl-type"}, "the field `{}` is missing", type->fields[i].name);
    parts.push_back(place ? coerce(unit, read_part(unit, value, *place), type->part_type(i))
                          : other_variant(unit, value, *type, type->part_type(i)));
  }
  return make_parts(type, std::move(parts));
}

Value queue_numbered(const Unit& unit, const Value& number, const Type* type) {
  const CoreSpec& core = unit.program.machine.core;
  const auto count =
      std::ssize(type == unit.types.input_queue ? core.input_queues : core.output_queues);
  if (number.integer() < 0 || number.integer() >= count)
    unit.fail(Code{"csl-range"}, "there is no queue {}", number.integer());
  return number.as(type);
}

std::optional<Value> try_coerce(Unit& unit, const Value& value, const Type* type) {
  const Type& from = *value.type;
  const auto when = [](bool holds, Value result) {
    return holds ? std::optional(std::move(result)) : std::nullopt;
  };
  switch (type->kind) {
    case Type::Kind::any: return value;
    case Type::Kind::any_record: return when(from.is(Type::Kind::record), value);
    case Type::Kind::integer:
    case Type::Kind::comptime_int: return coerce_integer(unit, value, type);
    case Type::Kind::floating:
    case Type::Kind::comptime_float:
      if (from.is(Type::Kind::comptime_int) ||
          (from.is_float() && (value.is_known() || from.bits < type->bits)))
        return number_to_float(unit, value, type);
      return std::nullopt;
    case Type::Kind::pointer:
      if (from.is(Type::Kind::function)) return when(type->element == &from, value.as(type));
      return when(from.is(Type::Kind::pointer) && may_point_as(from, *type), value.as(type));
    case Type::Kind::function:
      return when(from.is(Type::Kind::function) &&
                      (&from == unit.types.any_function || from.fields == type->fields),
                  value);
    case Type::Kind::handle:  // Early releases give queues as plain numbers.
      if (!from.is_integer() || !value.is_known() || !is_queue(unit, type)) return std::nullopt;
      return queue_numbered(unit, value, type);
    case Type::Kind::array:
    case Type::Kind::record: return coerce_parts(unit, value, type);
    default: return std::nullopt;
  }
}

Value pack(Unit& unit, const Value& value) {
  const Type& type = *value.type;
  const Type* whole = unsigned_of(unit, &type);
  Value bits{whole};
  for (int i = 0, shift = 0; const Field& field : type.fields) {
    const Value part = bit_cast(unit, read_part(unit, value, i++), unsigned_of(unit, field.type));
    bits = apply(unit, Sign::bit_or, bits,
                 apply(unit, Sign::shift_left, cast(unit, part, whole), unit.number(shift)));
    if (!type.is_union) shift += field.type->bit_size();
  }
  return bits;
}

Value unpack(Unit& unit, const Value& bits, const Type* type) {
  std::vector<Value> parts;
  for (int shift = 0; const Field& field : type->fields) {
    const Value low = apply(unit, Sign::shift_right, bits, unit.number(shift));
    parts.push_back(bit_cast(unit, cast(unit, low, unsigned_of(unit, field.type)), field.type));
    if (!type->is_union) shift += field.type->bit_size();
  }
  return make_parts(type, std::move(parts));
}

/// As an unsigned integer of the same size.
Value to_bits(Unit& unit, const Value& value) {
  const Type* type = unsigned_of(unit, value.type);
  if (value.type->is_packed) return pack(unit, value);
  if (!value.type->is_float() && !value.type->is(Type::Kind::pointer))
    return cast(unit, value, type);
  return value.is_known() ? Value{type, Int{bits_of(unit, value)}}
                          : reinterpreted(unit, value, type);
}

}  // namespace

bool is_queue(const Unit& unit, const Type* type) {
  return type == unit.types.input_queue || type == unit.types.output_queue;
}

Value cut_to(Unit& unit, const Type* type, Operand operand) {
  const MachineType held = type->held();
  const int spare = 16 * words_of(held) - type->bits;
  if (spare == 0) return {type, Computed{operand}};
  Builder& code = unit.code();
  const Operand raised =
      code.compute(Op::shift_left, held, {operand, immediate(held, spare)}, Purpose::elided);
  return {type, Computed{code.compute(Op::shift_right, held, {raised, immediate(held, spare)})}};
}

Value coerce(Unit& unit, const Value& value, const Type* type) {
  if (value.type == type) return value;
  if (value.type == unit.types.never) return type->is_comptime_only ? value : Value{type};
  if (std::optional<Value> result = try_coerce(unit, value, type)) return *std::move(result);
  unit.expected(fmt::format("`{}`", to_string(type)), value);
}

Value cast(Unit& unit, const Value& value, const Type* type) {
  if (value.type == type) return value;
  const Value number = underlying(unit, value);
  if (!number.type->is_integer() && !number.type->is_float()) return coerce(unit, value, type);
  if (type->is(Type::Kind::boolean)) return apply(unit, Sign::not_equal, number, {number.type});
  if (type->is(Type::Kind::enumeration)) return cast(unit, number, type->element).as(type);
  if (type->is_float()) return number_to_float(unit, number, type);
  if (!type->is_integer()) return coerce(unit, value, type);
  return number.type->is_float() ? float_to_integer(unit, number, type)
                                 : integer_to_integer(unit, number, type);
}

Value bit_cast(Unit& unit, const Value& value, const Type* type) {
  const int size = type->bit_size();
  if (size == 0 || size > 64 || type->is_comptime_only)
    unit.fail(Code{"csl-type"}, "bits cannot be taken as `{}`", to_string(type));
  if (type->is_float()) check_float_format(unit, type);
  const bool is_literal = value.type == unit.types.comptime_int;
  if (value.type == unit.types.comptime_float && size >= 16)
    return bit_cast(unit, cast(unit, value, size == 16 ? unit.types.f16 : unit.types.f32), type);
  if (!is_literal && value.type->bit_size() != size) {
    unit.fail(Code{"csl-type"}, "`{}` has {} bits, and `{}` has {}", to_string(value.type),
              value.type->bit_size(), to_string(type), size);
  }
  const Value bits = is_literal ? cast(unit, value, unsigned_of(unit, type)) : to_bits(unit, value);
  if (type->is_packed) return unpack(unit, bits, type);
  if (type->is(Type::Kind::pointer) || type->is(Type::Kind::handle)) return bits.as(type);
  if (!type->is_float()) return cast(unit, bits, type);
  return bits.is_known() ? Value{type, float_of_bits(*type, static_cast<Bits>(bits.integer()))}
                         : reinterpreted(unit, bits, type);
}

const Type* common_type(Unit& unit, const Value& a, const Value& b) {
  const Type& one = *a.type;
  const Type& other = *b.type;
  if (&one == &other || &other == unit.types.never) return &one;
  if (&one == unit.types.never) return &other;
  if (one.is_float() || other.is_float()) {
    const auto is_real = [&](const Type& type) {
      return type.is_float() || &type == unit.types.comptime_int;
    };
    if (!is_real(one) || !is_real(other)) return nullptr;
    return one.is_float() && one.bits >= other.bits ? &one : &other;
  }
  if (one.is_integer() && other.is_integer()) {
    if (one.bits == 0 || other.bits == 0) return one.bits == 0 ? &other : &one;
    if (holds_all_of(one, other) || holds_all_of(other, one))
      return holds_all_of(one, other) ? &one : &other;
    if (a.is_known() && wrapped(other, a.integer()) == a.integer()) return &other;
    return one.bits >= other.bits ? &one : &other;
  }
  if (!one.is(Type::Kind::pointer) || !other.is(Type::Kind::pointer)) return nullptr;
  if (may_point_as(one, other) || may_point_as(other, one))
    return may_point_as(one, other) ? &other : &one;
  const Type* element = one.element->element;
  const bool both_rows = one.element->is(Type::Kind::array) && element == other.element->element;
  return both_rows ? unit.types.pointer(element, false, true) : nullptr;
}

Value as_word(Unit& unit, const Value& value) {
  if (value.type->is(Type::Kind::pointer)) return value.as(unit.types.u16);
  const Value number = underlying(unit, value);
  if (!number.type->is_integer()) unit.expected("an integer", value);
  return cast(unit, number, unit.types.u16);
}

}  // namespace weft::csl
