// The builtins for types, values, strings and modules.
#include <fmt/format.h>

#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

Value type_value(const Use& use, const Type* type) { return {use.unit.types.type, type}; }

Value as(const Use& use) {
  const Type* type = use.type(0);
  return cast(use.unit, use.value(1, type), type);
}

/// A pointer into the configuration must be known to the compiler, and programs have a function
/// work it out. So that is tried at compile time first.
std::optional<Value> address_past_memory(Unit& unit, const Node& node) {
  if (unit.is_comptime || node.kind != Node::Kind::call) return std::nullopt;
  const std::size_t size = unit.builder.size();
  const Scoped comptime(unit.is_comptime, true);
  const Scoped reachable(unit.is_reachable, true);
  const Scoped brief(unit.steps_left, std::int64_t{1000});
  std::optional<Value> address;
  try {
    address = evaluate(unit, node);
  } catch (const Error&) {
    address.reset();  // It depends on the run.
  }
  unit.builder.truncate(size);
  const bool is_past = address && address->is_known() && address->type->is_integer() &&
                       address->integer() >= 2 * unit.program.machine.core.memory_words;
  return is_past ? address : std::nullopt;
}

Value bitcast(const Use& use) {
  const Type* type = use.type(0);
  if (type->is(Type::Kind::pointer)) {
    if (const std::optional<Value> address = address_past_memory(use.unit, use.node[1]))
      return bit_cast(use.unit, *address, type);
  }
  return bit_cast(use.unit, use.value(1), type);
}

Value ptrcast(const Use& use) {
  const Type* type = use.type(0);
  const Value pointer = use.value(1);
  for (const Type* one : {type, pointer.type}) {
    if (!one->is(Type::Kind::pointer)) use.unit.expected("a pointer", {one});
  }
  if (type->element != pointer.type->element) {
    refuse_packed(use.unit, type->element);
    refuse_packed(use.unit, pointer.type->element);
  }
  return pointer.as(type);
}

/// The expression is compiled as the run would have it, and its code is then thrown away.
const Type* type_of_argument(const Use& use) {
  Unit& unit = use.unit;
  const std::size_t size = unit.builder.size();
  const Scoped in_the_run(unit.is_comptime, false);
  const Scoped reachable(unit.is_reachable, true);
  const Scoped<Instance*> uncalled(unit.instance, nullptr);
  const Reference reference = refer(unit, use.node[0]);
  const Type* type = reference.type();
  if (type->is(Type::Kind::any_record)) type = value_of(unit, reference).type;
  unit.builder.truncate(size);
  return type;
}

Value comptime_assert(const Use& use) {
  if (coerce(use.unit, use.known(0), use.unit.types.boolean).integer() != 0) return use.unit.none();
  use.unit.fail(Code{"csl-assert"}, "{}",
                use.count() > 1 ? use.string(1) : "this does not hold at compile time");
}

Value assert_in_the_run(const Use& use) {
  Unit& unit = use.unit;
  if (unit.is_comptime) return comptime_assert(use);
  const Value holds = use.as(0, unit.types.boolean);
  if (holds.is_known() && holds.integer() != 0) return unit.none();
  unit.code().emit_with({}, {.op = Op::assert_nonzero, .a = operand_of(unit, holds)});
  return unit.none();
}

Value comptime_print(const Use& use) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < use.count(); ++i) texts.push_back(to_string(use.known(i)));
  use.unit.program.print(fmt::to_string(fmt::join(texts, " ")), use.node.span, use.unit.is_layout);
  return use.unit.none();
}

Value constants(const Use& use) {
  const Type* type = use.array_type(0);
  const Value element = settled(use.unit, use.as(1, type->element));
  use.unit.step(type->part_count() / parts_in_a_step);
  return make_parts(type, std::vector(type->part_count(), element));
}

Value dimensions(const Use& use) {
  Types& types = use.unit.types;
  std::vector<Value> lengths;
  for (const std::int64_t length : use.array_type(0)->lengths)
    lengths.push_back({types.u32, Int{length}});
  const Type* type = types.array(types.u32, {std::ssize(lengths)});
  return make_parts(type, std::move(lengths));
}

Value has_field(const Use& use) {
  const Type* type = type_of_argument(use);
  if (type == use.unit.types.type) type = use.type(0);
  return use.unit.truth(type->is(Type::Kind::record) && type->find_field(use.string(1)));
}

Value concat_structs(const Use& use) {
  std::vector<std::pair<std::string, Value>> fields;
  for (std::size_t i = 0; i < use.count(); ++i) {
    const Value record = use.record(i);
    for (int part = 0; const Field& field : record.type->fields)
      fields.emplace_back(field.name, read_part(use.unit, record, part++));
  }
  return make_record(use.unit, std::move(fields));
}

Value get_int(const Use& use) {
  Value value = use.value(0);
  const Type& type = *value.type;
  if (type.is_integer()) return value;
  if (type.is(Type::Kind::enumeration)) return value.as(type.element);
  if (!type.is(Type::Kind::handle)) use.unit.expected("an id, an enum or an integer", value);
  return value.as(use.unit.types.u16);
}

Value range(const Use& use) {
  Unit& unit = use.unit;
  const Type* type = use.type(0);
  if (!type->is_integer()) unit.expected("an integer type", {type});
  if (use.count() == 3) unit.fail(Code{"csl-type"}, "`@range` takes 2 or 4 arguments, not 3");
  if (use.count() == 2)
    return make_parts(unit.types.range(type), {{type, Int{0}}, use.as(1, type), {type, Int{1}}});
  std::vector<Value> parts{use.as(1, type), use.as(2, type), use.value(3, type)};
  // An unsigned range may go down.
  const bool is_fixed = parts[2].is_known() && parts[2].type->is_integer();
  parts[2] = is_fixed ? parts[2].as(type) : coerce(unit, parts[2], type);
  if (is_fixed && parts[2].integer() == 0)
    unit.fail(Code{"csl-range"}, "a range's step cannot be 0");
  return make_parts(unit.types.range(type), std::move(parts));
}

template <int part>
Value range_part(const Use& use) {
  const Value whole = use.value(0);
  if (!whole.type->is(Type::Kind::range)) use.unit.expected("a range", whole);
  return part_of(whole, part);
}

Value strcat(const Use& use) {
  std::string joined;
  for (std::size_t i = 0; i < use.count(); ++i) joined += use.string(i);
  return use.unit.text(std::move(joined));
}

Value get_array(const Use& use) {
  Types& types = use.unit.types;
  std::vector<Value> bytes;
  for (const unsigned char byte : use.string(0)) bytes.push_back({types.u8, Int{byte}});
  const Type* type = types.array(types.u8, {std::ssize(bytes)});
  use.unit.step(type->part_count() / parts_in_a_step);
  return make_parts(type, std::move(bytes));
}

Value import(const Use& use) {
  Unit& unit = use.unit;
  const Scoped comptime(unit.is_comptime, true);
  const std::string name = use.string(0);
  const Value params = use.record(1);
  if (!params.is_known()) unit.fail(Code{"csl-comptime"}, "params must be known at compile time");
  const File* file = nullptr;
  try {
    file = &unit.program.open(name, use.node.span);
  } catch (const Error& problem) {
    Diagnostic first = problem.diagnostics().front();
    if (first.span.file != use.node.span.file)
      first.notes.push_back({"it is imported here", use.node.span});
    throw Error(unit.placed(std::move(first)));
  }
  return {unit.types.module, &import_module(unit, *file, params, use.node.span)};
}

Value is_arch(const Use& use) {
  return use.unit.truth(use.string(0) == (use.unit.program.is_wse3() ? "wse3" : "wse2"));
}

constexpr auto general = std::to_array<Builtin>({
    {"@as", 2, 2, as},
    {"@bitcast", 2, 2, bitcast},
    {"@ptrcast", 2, 2, ptrcast},
    {"@get_int", 1, 1, get_int},
    {"@get_color_id", 1, 1, get_int},
    {"@type_of", 1, 1, [](const Use& use) { return type_value(use, type_of_argument(use)); }},
    {"@is_same_type", 2, 2,
     [](const Use& use) { return use.unit.truth(use.type(0) == use.type(1)); }},
    {"@fp16", 0, 0, [](const Use& use) { return type_value(use, use.unit.types.f16); }},
    {"@is_arch", 1, 1, is_arch},
    {"@is_comptime", 0, 0, [](const Use& use) { return use.unit.truth(use.unit.is_comptime); }},
    {"@assert", 1, 1, assert_in_the_run},
    {"@comptime_assert", 1, 2, comptime_assert},
    {"@comptime_print", 0, any_number, comptime_print},
    {"@import_module", 1, 2, import},

    {"@zeros", 1, 1, [](const Use& use) { return Value{use.array_type(0)}; }},
    {"@constants", 2, 2, constants},
    {"@dimensions", 1, 1, dimensions},
    {"@rank", 1, 1,
     [](const Use& use) { return use.unit.word(use.array_type(0)->lengths.size()); }},
    {"@element_type", 1, 1,
     [](const Use& use) { return type_value(use, use.array_type(0)->element); }},
    {"@element_count", 1, 1,
     [](const Use& use) {
       return Value{use.unit.types.u32, Int{use.array_type(0)->part_count()}};
     }},

    {"@field", 2, 2, [](const Use& use) { return value_of(use.unit, refer(use.unit, use.node)); }},
    {"@has_field", 2, 2, has_field},
    {"@concat_structs", 2, 2, concat_structs},

    {"@range", 2, 4, range},
    {"@range_start", 1, 1, range_part<0>},
    {"@range_stop", 1, 1, range_part<1>},
    {"@range_step", 1, 1, range_part<2>},

    {"@strcat", 0, any_number, strcat},
    {"@strlen", 1, 1, [](const Use& use) { return use.unit.number(use.string(0).size()); }},
    {"@get_array", 1, 1, get_array},
    {"@get_string_from_byte", 1, 1,
     [](const Use& use) { return use.unit.text({static_cast<char>(use.integer(0, 0, 255))}); }},

    {"@random16", 0, 0, [](const Use& use) { return call_support(use.unit, "random16", {}); }},
    {"@set_active_prng", 1, 1,
     [](const Use& use) { return call_support(use.unit, "set_active_prng", {use.value(0)}); }},
});

}  // namespace

std::span<const Builtin> general_builtins() { return general; }

}  // namespace weft::csl
