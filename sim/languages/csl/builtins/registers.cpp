// The builtins for the configuration registers and the DSRs.
#include "image/registers.hpp"
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/operations.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

constexpr int dsrs_in_a_file = 48;
constexpr int extended_registers = 8;

/// The element of the machine's registers at an address. One that only the run knows is taken to be
/// a field of a route, since a kernel that could reach anything could use no fixed plan.
Operand register_element(Unit& unit, const Value& address) {
  const MachineSpec& machine = unit.program.machine;
  Access access{.name = "the configuration"};
  if (address.is_known()) {
    access.base = immediate(MachineType::i32, static_cast<std::int64_t>(address.integer()));
  } else {
    access.base = immediate(MachineType::i32, machine.registers.route_fields);
    access.subscripts = {{.constant = -machine.registers.route_fields,
                          .terms = {{1, register_of(unit, address)}},
                          .bound = machine.fabric.colors * route_field::words,
                          .stride = 1}};
  }
  return unit.builder.element(MachineType::u16, std::move(access));
}

/// A register that Weft does not model keeps what is written to it, and changes nothing.
std::optional<Operand> plain_register(Unit& unit, const Value& address) {
  if (!address.is_known() ||
      register_at(unit.program.machine, static_cast<std::int64_t>(address.integer())))
    return std::nullopt;
  return direct(MachineType::u16, named_registers(unit, fmt::format("{}", address.integer()), 1));
}

/// Whether this is where wse2 has a color's route or switch. A library gives those words meaning.
bool is_route_of_wse2(const Unit& unit, const Value& address) {
  constexpr int routes = 0x7f20;
  constexpr int stride = 0x20;  // From the routes to the switches.
  if (unit.program.is_wse3() || !address.is_known()) return false;
  const Int offset = address.integer() - routes;
  return offset >= 0 && offset < 2 * stride && offset % stride < unit.program.machine.fabric.colors;
}

Value get_config(const Use& use) {
  Unit& unit = use.unit;
  const Value address = as_word(unit, use.value(0, unit.types.u16));
  if (is_route_of_wse2(unit, address))
    return call_support(unit, "read", {address}, "<weft/wse2_routes>");
  if (const std::optional<Operand> plain = plain_register(unit, address)) {
    return unit.is_comptime ? unit.word(unit.builder.word(plain->value))
                            : Value{unit.types.u16, Computed{*plain}};
  }
  const Operand result = unit.code().temporary(MachineType::u16);
  unit.code().emit({.op = Op::read_register,
                    .type = MachineType::u16,
                    .destination = result,
                    .a = register_element(unit, address)});
  return {unit.types.u16, Computed{result, true}};
}

Value set_config(const Use& use) {
  Unit& unit = use.unit;
  const Value address = as_word(unit, use.value(0, unit.types.u16));
  const Value value = as_word(unit, use.value(1, unit.types.u16));
  if (is_route_of_wse2(unit, address)) {
    now_or_at_start(unit, [&unit, address, value] {
      call_support(unit, "write", {address, value}, "<weft/wse2_routes>");
    });
    return unit.none();
  }
  if (const std::optional<Operand> plain = plain_register(unit, address)) {
    if (unit.is_comptime) {
      unit.builder.word(plain->value) = bits_of(unit, value);
    } else {
      unit.code().move(*plain, operand_of(unit, value), Purpose::ordinary);
    }
    return unit.none();
  }
  now_or_at_start(unit, [&unit, address, value] {
    unit.code().emit({.op = Op::write_register,
                      .type = MachineType::u16,
                      .destination = register_element(unit, address),
                      .a = operand_of(unit, value)});
  });
  return unit.none();
}

Value get_dsr(const Use& use) {
  const Type* type = use.type(0);
  if (!is_dsr(type)) use.unit.expected("a type of DSR", {type});
  const Value given = use.known(1);
  return is_dsr(given.type) ? given.as(type)
                            : Value{type, Int{use.integer(1, 0, dsrs_in_a_file - 1)}};
}

/// Weft's DSRs have room for all that these would hold.
Value get_extension(const Use& use) {
  return {use.unit.types.called(use.node.text.substr(5)),
          Int{use.integer(0, 0, extended_registers - 1)}};
}

/// A descriptor at full length, with what `@load_to_dsr` adds to it.
Value as_loaded(Unit& unit, const Value& descriptor, const Value& options) {
  namespace layout = vector_descriptor;
  const Settings settings(unit, options);
  settings.allow({"async", "activate", "unblock", "on_control", "save_address", "single_step",
                  "ut_id", "priority"});
  std::vector<Value> words;
  for (std::int64_t i = 0; i < descriptor.type->part_count(); ++i)
    words.push_back(part_of(descriptor, i));
  words.resize(layout::long_words, unit.word(0));
  const bool is_async = settings.flag("async");
  const Word more = (settings.flag("save_address") ? layout::keeps_place : 0) |
                    (is_async ? layout::asynchronous : 0);
  if (more != 0)
    words[layout::form] = apply(unit, Sign::bit_or, words[layout::form], unit.word(more));
  if (is_async) {
    const std::optional<Value> microthread = settings.get("ut_id");
    const std::optional<Value> on_control = settings.get("on_control");
    words[layout::microthread] =
        microthread ? as_word(unit, *microthread) : unit.word(layout::unnamed);
    words[layout::on_end] = action_in(unit, options).value_or(unit.word(0));
    if (on_control) words[layout::on_control] = action_in(unit, *on_control).value_or(unit.word(0));
  }
  return make_parts(unit.types.mem4d, std::move(words));
}

/// The descriptor is the argument at `place`. Between it and the DSR come the other registers.
template <std::size_t place>
Value load_to_dsr(const Use& use) {
  Unit& unit = use.unit;
  const Place dsr = place_of_dsr(unit, use.known(0));
  for (std::size_t i = 1; i < place; ++i) use.known(i);
  const Value descriptor = use.value(place);
  if (!descriptor.type->is(Type::Kind::descriptor)) unit.expected("a DSD", descriptor);
  const Value options = use.record(place + 1);
  const std::int32_t address = unit.addresses.at(dsr.variable);
  now_or_at_start(unit, [=, &unit, is_initial = unit.is_comptime] {
    const Value words = as_loaded(unit, descriptor, options);
    if (is_initial) return write_initial(unit, address, words);
    const bool is_short = descriptor.type->part_count() == vector_descriptor::short_words;
    const int count = is_short ? vector_descriptor::on_control + 1 : vector_descriptor::long_words;
    // The hardware loads a DSR with one instruction.
    for (int i = 0; i < count; ++i) {
      unit.code().move(direct(MachineType::u16, address / 2 + i),
                       operand_of(unit, part_of(words, i)),
                       i == 0 ? Purpose::ordinary : Purpose::elided);
    }
  });
  return unit.none();
}

Value set_dsr_base_addr(const Use& use) {
  Unit& unit = use.unit;
  const Place dsr = place_of_dsr(unit, use.known(0));
  const Reference base = refer(unit, use.node[1]);
  const bool is_pointer = base.type()->is(Type::Kind::pointer);
  store(unit, dsr.part(vector_descriptor::address),
        as_word(unit, is_pointer ? value_of(unit, base) : address_of(unit, base)));
  return unit.none();
}

constexpr auto of_registers = std::to_array<Builtin>({
    {"@get_config", 1, 2, get_config},
    {"@get_config_unchecked", 1, 1, get_config},
    {"@set_config", 2, 3, set_config},
    {"@set_config_unchecked", 2, 2, set_config},
    {"@get_dsr", 2, 2, get_dsr},
    {"@get_xdsr", 1, 1, get_extension},
    {"@get_sr", 1, 1, get_extension},
    {"@load_to_dsr", 2, 3, load_to_dsr<1>},
    {"@load_to_dsr_xdsr", 3, 4, load_to_dsr<2>},
    {"@load_to_dsr_xdsr_sr", 4, 5, load_to_dsr<3>},
    {"@set_dsr_base_addr", 2, 2, set_dsr_base_addr},
});

}  // namespace

std::span<const Builtin> register_builtins() { return of_registers; }

bool is_dsr(const Type* type) {
  return type->is(Type::Kind::handle) && type->name.starts_with("dsr_");
}

Place place_of_dsr(Unit& unit, const Value& dsr) {
  if (!is_dsr(dsr.type)) unit.expected("a DSR", dsr);
  const std::string& type = dsr.type->name;
  const std::string name = fmt::format("{} {}", type.substr(type.rfind('_') + 1), dsr.integer());
  const auto variable = std::make_shared<Variable>(
      Variable{.name = name, .type = unit.types.mem4d, .is_stored = true});
  unit.addresses[variable] = 2 * named_registers(unit, name, vector_descriptor::long_words);
  return place_of(variable);
}

}  // namespace weft::csl
