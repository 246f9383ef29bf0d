#include "languages/csl/lower/storage.hpp"

#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/operations.hpp"

namespace weft::csl {
namespace {

/// An array of up to this many parts is stored one by one.
constexpr std::int64_t most_single_stores = 8;

// Variables whose values the compiler holds.

/// Which part of a value holds the one that lies so far within it.
std::optional<std::int64_t> part_at(const Type& whole, std::int64_t offset, const Type* type) {
  if (!whole.has_parts() || offset < 0) return std::nullopt;
  if (whole.is(Type::Kind::array)) {
    const std::int64_t index = offset / whole.element->bytes;
    return index < whole.part_count() ? std::optional(index) : std::nullopt;
  }
  for (std::int64_t i = 0; const Field& field : whole.fields) {
    const bool covers = offset >= field.offset && offset < field.offset + field.type->bytes;
    if (covers && (!whole.is_union || field.type == type || field.type->has_parts())) return i;
    ++i;
  }
  return std::nullopt;
}

/// Nothing if the place is not one of its parts, as after a `@ptrcast`.
std::optional<Value> held_at(const Value& value, const Type* declared, std::int64_t offset,
                             const Type* type) {
  if (offset == 0 && (declared == type || value.type == type)) return value;
  const std::optional<std::int64_t> part = part_at(*value.type, offset, type);
  if (!part || value.get<Value::Stored>() != nullptr) return std::nullopt;
  return held_at(part_of(value, *part), value.type->part_type(*part),
                 offset - value.type->part_offset(*part), type);
}

void assign_held(Unit& unit, const Place& place, const Value& value) {
  Variable& variable = *place.variable;
  if (!value.is_known() || !place.subscripts.empty() ||
      (variable.branch_depth != unit.branch_depth && !variable.is_global)) {
    unit.fail(Code{"csl-comptime"}, "`{}` exists only at compile time, and this depends on the run",
              variable.name);
  }
  Value* target = &variable.value;
  const Type* declared = variable.type;
  for (std::int64_t offset = place.offset; offset != 0 || declared != place.type;) {
    const Type& whole = *target->type;
    const std::optional<std::int64_t> part = part_at(whole, offset, place.type);
    if (!part) unit.fail(Code{"csl-range"}, "this lies outside `{}`", variable.name);
    offset -= whole.part_offset(*part);
    declared = whole.part_type(*part);
    if (!owns_parts(*target)) unit.step(whole.part_count() / parts_in_a_step);
    target = &own_part(*target, *part);
  }
  *target = value;
}

// Places in the run.

Operand halved(Unit& unit, Operand pointer) {
  if (pointer.kind == Operand::Kind::immediate) return immediate(pointer.type, pointer.value / 2);
  return unit.code().compute(Op::shift_right, pointer.type, {pointer, immediate(pointer.type, 1)},
                             Purpose::elided);
}

/// Of a place that starts at a word.
Operand operand_at(Unit& unit, const Place& place, MachineType type) {
  Access access{.name = "what a pointer leads to",
                .offset = static_cast<std::int32_t>(place.offset >> 1),
                .subscripts = place.subscripts};
  if (place.variable) {
    const std::int32_t base = address_in_storage(unit, place.variable) / 2;
    const std::int64_t end = place.offset + 2 * std::int64_t{words_of(type)};
    const bool is_within = place.offset >= 0 && end <= (place.variable->type->bytes + 1) / 2 * 2;
    if (place.subscripts.empty() && is_within && (base + access.offset) % words_of(type) == 0)
      return direct(type, base + access.offset);
    access.name = place.variable->name;
    access.base = immediate(MachineType::i32, base);
  } else {
    access.base = halved(unit, place.pointer);
  }
  for (Subscript& subscript : access.subscripts) subscript.stride /= 2;
  return unit.code().element(type, std::move(access));
}

/// The word in which a byte lies, and how far it is shifted there.
struct Byte {
  Operand word;
  Operand shift;
};

Operand word_constant(std::int64_t bits) { return immediate(MachineType::u16, bits); }

Byte byte_at(Unit& unit, Place place) {
  if (place.variable && place.subscripts.empty()) {
    const std::int64_t shift = (place.offset & 1) * 8;
    place.offset &= ~1;
    return {operand_at(unit, place, MachineType::u16), word_constant(shift)};
  }
  const Operand pointer = register_of(unit, pointer_to(unit, place));
  const Operand odd = free_step(unit, Op::bit_and, pointer, word_constant(1));
  return {operand_at(unit, {.pointer = pointer}, MachineType::u16),
          free_step(unit, Op::shift_left, odd, word_constant(3))};
}

Value load_byte(Unit& unit, const Place& place) {
  const auto [word, shift] = byte_at(unit, place);
  Operand low = free_step(unit, Op::shift_right, word, shift);
  low.type = place.type->held();
  const bool is_enum = place.type->is(Type::Kind::enumeration);
  return cut_to(unit, is_enum ? place.type->element : place.type, low).as(place.type);
}

void store_byte(Unit& unit, const Place& place, Operand value) {
  const auto [word, shift] = byte_at(unit, place);
  const Operand mask = free_step(unit, Op::shift_left, word_constant(0xff), shift);
  const Operand moved = free_step(unit, Op::shift_left, value, shift);
  const Operand change =
      free_step(unit, Op::bit_and, free_step(unit, Op::bit_xor, word, moved), mask);
  unit.code().move(word, free_step(unit, Op::bit_xor, word, change), Purpose::ordinary);
}

/// Early releases reach the configuration through pointers past the end of memory.
std::optional<Value> register_address(Unit& unit, const Place& place) {
  if (place.variable || place.pointer.kind != Operand::Kind::immediate ||
      !place.subscripts.empty() || place.type->has_parts() || place.type->bytes == 1)
    return std::nullopt;
  const std::int64_t word = ((place.pointer.value & 0xffff) + place.offset) / 2;
  if (word < unit.program.machine.core.memory_words) return std::nullopt;
  return unit.word(word);
}

/// Whether an array is one known number of a word or two, over and over.
bool is_uniform(const Value& array) {
  const Type& element = *array.type->element;
  if (array.parts() == nullptr || !array.is_known() || element.has_parts() || element.bytes == 1)
    return false;
  const std::vector<Value>& all = array.parts()->values;
  return std::ranges::all_of(all, [&](const Value& one) { return same(one, all[0]); });
}

void store_parts(Unit& unit, const Place& place, const Value& value) {
  const Type& type = *place.type;
  const bool is_long = type.is(Type::Kind::array) && type.part_count() > most_single_stores;
  if (is_long && is_uniform(value))
    return fill(unit, pointer_to(unit, place), part_of(value, 0), type.part_count());
  if (value.get<Value::Stored>() != nullptr || (value.is_known() && (is_long || type.is_union))) {
    const Value from = value.is_zero() ? unit.none() : pointer_to(unit, put_somewhere(unit, value));
    return copy_words(unit, pointer_to(unit, place), from, type.bytes / 2);
  }
  // A part may be read from a place that an earlier part is stored in. A descriptor's never is.
  const Value parts = type.is(Type::Kind::descriptor) ? value : settled(unit, value);
  for (std::int64_t i = 0, count = type.part_count(); i < count; ++i) {
    const Value part = part_of(parts, i);
    if (!type.is_union || !part.is_zero()) store(unit, place.part(i), part);
  }
}

}  // namespace

Value load(Unit& unit, const Place& place) {
  const Variable* variable = place.variable.get();
  if (variable != nullptr && !variable->is_stored && place.subscripts.empty()) {
    if (auto value = held_at(variable->value, variable->type, place.offset, place.type))
      return *value;
  }
  if (unit.is_comptime) {
    unit.fail(Code{"csl-comptime"}, "{} is not known at compile time",
              variable != nullptr ? fmt::format("`{}`", variable->name) : "this");
  }
  const Type& type = *place.type;
  if (const std::optional<Value> address = register_address(unit, place))
    return call_support(unit, "load_register", {{unit.types.type, &type}, *address});
  if (type.needs_memory) return {&type, std::make_shared<const Place>(place)};
  if (type.bytes == 1) return load_byte(unit, place);
  if (!type.has_parts()) return {&type, Computed{operand_at(unit, place, type.held())}};
  std::vector<Value> parts;
  for (std::int64_t i = 0; i < type.part_count(); ++i) parts.push_back(load(unit, place.part(i)));
  return make_parts(&type, std::move(parts));
}

void store(Unit& unit, const Place& place, const Value& value, bool is_last_use) {
  const Variable* variable = place.variable.get();
  if (variable != nullptr && !variable->is_stored && !variable->is_const)
    return assign_held(unit, place, value);
  if (const std::optional<Value> address = register_address(unit, place)) {
    call_support(unit, "store_register", {*address, value});
    return;
  }
  if (unit.is_comptime) {
    unit.fail(Code{"csl-comptime"}, "{} cannot be assigned at compile time",
              variable != nullptr ? fmt::format("`{}`", variable->name) : "this");
  }
  if (place.type->has_parts()) return store_parts(unit, place, value);
  if (place.type->bytes == 1) return store_byte(unit, place, operand_of(unit, value));
  const Operand to = operand_at(unit, place, place.type->held());
  const Computed* computed = value.get<Computed>();
  const bool is_spare = is_last_use && computed != nullptr && computed->is_temporary;
  if (!is_spare || !unit.code().redirect(computed->operand, to))
    unit.code().move(to, operand_of(unit, value));
}

Value read_part(Unit& unit, const Value& whole, std::int64_t part) {
  const auto* stored = whole.get<Value::Stored>();
  return stored != nullptr ? load(unit, (*stored)->part(part)) : part_of(whole, part);
}

Value settled(Unit& unit, const Value& value) {
  if (value.is_known() || unit.is_comptime) return value;
  if (const Computed* computed = value.get<Computed>()) {
    if (computed->is_temporary) return value;
    const Operand from = computed->operand;
    return {value.type,
            Computed{unit.code().compute(Op::move, from.type, {from}, Purpose::rename), true}};
  }
  if (value.parts() == nullptr) {
    const Place copy = temporary_place(unit, value.type);
    store(unit, copy, value);
    return load(unit, copy);
  }
  std::vector<Value> parts;
  for (const Value& part : value.parts()->values) {
    parts.push_back(settled(unit, part));
    if (auto* computed = std::get_if<Computed>(&parts.back().content))
      computed->is_temporary = false;
  }
  return make_parts(value.type, std::move(parts));
}

Value pointer_to(Unit& unit, const Place& place) {
  const Type* type = unit.types.pointer(place.type, place.is_const);
  Value pointer = place.variable ? Value{type, Address{place.variable, 0}}
                  : place.pointer.kind == Operand::Kind::immediate
                      ? Value{type, Int{place.pointer.value}}
                      : Value{type, Computed{place.pointer}};
  std::int64_t offset = place.offset;
  for (const Subscript& subscript : place.subscripts)
    offset += subscript.constant * subscript.stride;
  pointer = advanced(unit, pointer, unit.number(offset), 1);
  for (const Subscript& subscript : place.subscripts) {
    for (const Term& term : subscript.terms) {
      pointer = advanced(unit, pointer, {unit.types.u16, Computed{term.first}},
                         std::int64_t{term.coefficient} * subscript.stride);
    }
  }
  return pointer;
}

Value advanced(Unit& unit, const Value& pointer, const Value& count, std::int64_t bytes) {
  if (!count.type->is_integer()) unit.expected("an integer", count);
  const Value steps = count.type->is_wide() ? cast(unit, count, unit.types.i32) : count;
  if (!steps.is_known()) {
    const std::array sources{operand_of(unit, steps), word_constant(bytes),
                             operand_of(unit, pointer)};
    return {pointer.type,
            Computed{unit.code().compute(Op::multiply_add, MachineType::u16, sources), true}};
  }
  const std::int64_t way = static_cast<std::int32_t>(steps.integer()) * bytes;
  if (const Address* address = pointer.get<Address>())
    return {pointer.type, Address{address->variable, address->offset + way}};
  if (way == 0) return pointer;
  const Value word = pointer.get<Function>() != nullptr ? unit.word(bits_of(unit, pointer))
                                                        : pointer.as(unit.types.u16);
  return apply(unit, Sign::add, word, unit.word(way)).as(pointer.type);
}

Operand operand_of(Unit& unit, const Value& value) {
  if (const Computed* computed = value.get<Computed>()) return computed->operand;
  if (value.type->is_comptime_only || value.type->has_parts())
    unit.expected("a number of the run", value);
  return immediate(value.type->held(), bits_of(unit, value));
}

Operand free_step(Unit& unit, Op op, Operand a, Operand b) {
  return unit.code().compute(op, MachineType::u16, {a, b}, Purpose::elided);
}

Operand register_of(Unit& unit, const Value& value) {
  const Operand operand = operand_of(unit, value);
  return operand.kind == Operand::Kind::element ? operand_of(unit, settled(unit, value)) : operand;
}

}  // namespace weft::csl
