// The builtins for the configuration registers.
#include "image/registers.hpp"
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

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

Value address_given(const Use& use) {
  const Value address = use.value(0, use.unit.types.u16);
  if (!address.type->is_integer()) use.unit.expected("an integer as an address", address);
  return as_word(use.unit, address);
}

Value get_config(const Use& use) {
  Unit& unit = use.unit;
  const Value address = address_given(use);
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
  const Value address = address_given(use);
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

constexpr auto of_registers = std::to_array<Builtin>({
    {"@get_config", 1, 2, get_config},
    {"@get_config_unchecked", 1, 1, get_config},
    {"@set_config", 2, 3, set_config},
    {"@set_config_unchecked", 2, 2, set_config},
});

}  // namespace

std::span<const Builtin> register_builtins() { return of_registers; }

}  // namespace weft::csl
