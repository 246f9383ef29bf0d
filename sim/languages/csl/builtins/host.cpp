// The builtins that name variables and functions for the host.
#include <algorithm>

#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

Value export_name(const Use& use) {
  Unit& unit = use.unit;
  if (!unit.is_layout)
    unit.fail(Code{"csl-layout"}, "`@export_name` belongs in the `layout` block");
  std::vector<HostName>& names = unit.program.placement.host_names;
  HostName given{use.string(0), use.node.span};
  use.type(1);
  if (use.count() > 2) given.is_writable = use.as(2, unit.types.boolean).integer() != 0;
  if (const auto first = std::ranges::find(names, given.name, &HostName::name);
      first != names.end()) {
    throw Error(error(Code{"csl-layout"}, given.span, "`{}` is exported twice", given.name)
                    .with_note("here is the first", first->span));
  }
  names.push_back(std::move(given));
  return unit.none();
}

Export export_called(const Use& use, const std::string& name) {
  const std::vector<HostName>& names = use.unit.program.placement.host_names;
  const auto found = std::ranges::find(names, name, &HostName::name);
  if (found != names.end()) {
    return {.name = name,
            .span = use.node.span,
            .writable = found->is_writable,
            .number = static_cast<Word>(found - names.begin())};
  }
  std::vector<std::string> known;
  for (const HostName& one : names) known.push_back(one.name);
  use.unit.fail(Code{"csl-layout"}, "the layout has no `@export_name` for `{}`{}", name,
                did_you_mean(name, known));
}

MachineType type_for_host(Unit& unit, const Type* type) {
  if (type->has_parts() || type->is_comptime_only)
    unit.expected("a number of up to 32 bits, which the host can pass", {type});
  return type->held();
}

void export_function(Unit& unit, const Value& function, Export exported) {
  if (function.get<Function>() == nullptr)
    unit.fail(Code{"csl-comptime"}, "this function has not been set");
  const Function called = *function.get<Function>();
  if (function.type == unit.types.any_function)
    unit.fail(Code{"csl-type"}, "the host cannot call a generic or inline function");
  exported.kind = Export::Kind::function;
  exported.span = called.declaration->span;
  for (const Field& field : function.type->fields) {
    exported.parameters.push_back(type_for_host(unit, field.type));
    exported.parameter_bits.push_back(field.type->bit_size());
  }
  if (function.type->element != unit.types.void_)
    exported.result = type_for_host(unit, function.type->element);
  unit.resources.calls.emplace_back(called, std::move(exported));
}

Value export_symbol(const Use& use) {
  Unit& unit = use.unit;
  use.require_start();
  const Reference symbol = refer(unit, use.node[0]);
  Export exported = export_called(use, use.count() > 1 ? use.string(1) : use.node[0].text);
  if (symbol.type()->is(Type::Kind::function)) {
    export_function(unit, value_of(unit, symbol), std::move(exported));
    return unit.none();
  }
  if (symbol.type()->is(Type::Kind::pointer)) exported.kind = Export::Kind::pointer;
  const Type* element = symbol.type();
  while (element->is(Type::Kind::pointer) || element->is(Type::Kind::array))
    element = element->element;
  if (element->is_integer() || element->is_float()) exported.element_bits = element->bit_size();
  const Value pointer = address_of(unit, symbol);
  exported.address = static_cast<std::int32_t>(bits_of(unit, pointer) / 2);
  unit.resources.exported_variables.emplace(exported.number, pointer);
  unit.builder.kernel.host.exports.push_back(std::move(exported));
  return unit.none();
}

/// `@export(&x, .{ .name = "y" })`
Value export_as(const Use& use) {
  Unit& unit = use.unit;
  use.require_start();
  const Value pointer = use.known(0);
  const Value name = coerce(unit, Settings(unit, use.record(1)).require("name"), unit.types.string);
  if (!pointer.type->is(Type::Kind::pointer)) unit.expected("a pointer", pointer);
  if (const Address* address = pointer.get<Address>()) {
    address->variable->name = name.text();
    address_in_storage(unit, address->variable);  // That gives it a symbol.
  }
  return unit.none();
}

Value get_symbol_id(const Use& use) {
  Unit& unit = use.unit;
  const Reference symbol = refer(unit, use.node[0]);
  if (symbol.type()->is(Type::Kind::function)) {
    for (const auto& [function, exported] : unit.resources.calls) {
      if (function == use.function(0)) return unit.word(exported.number);
    }
  } else {
    for (const auto& [id, pointer] : unit.resources.exported_variables) {
      if (same(pointer, address_of(unit, symbol))) return unit.word(id);
    }
  }
  unit.fail(Code{"csl-name"}, "no `@export_symbol` has named this");
}

bool is_tensor(const Value& pointer) { return pointer.type->element->is(Type::Kind::pointer); }

/// Reads, as `type`, the exported variable whose id the last argument gives, of those that `fit`.
Value read_exported(const Use& use, const Type* type, const auto& fit) {
  Unit& unit = use.unit;
  const Value wanted = use.as(use.count() - 1, unit.types.u16);
  std::optional<Value> address;
  for (const auto& [id, pointer] : unit.resources.exported_variables) {
    if (!fit(pointer)) continue;
    const Value is_it = cast(unit, apply(unit, Sign::equal, wanted, unit.word(id)), unit.types.u16);
    const Value share = apply(unit, Sign::multiply, is_it, unit.word(bits_of(unit, pointer)));
    address = address ? apply(unit, Sign::add, *address, share) : share;
  }
  if (!address) unit.fail(Code{"csl-name"}, "no `{}` is exported", to_string(type));
  return load(unit, dereference(unit, address->as(unit.types.pointer(type))));
}

Value get_symbol_value(const Use& use) {
  const Type* type = use.type(0);
  return read_exported(use, type,
                       [&](const Value& pointer) { return pointer.type->element == type; });
}

Value get_tensor_ptr(const Use& use) {
  return read_exported(use, use.unit.types.pointer(use.unit.types.u16, false, true), is_tensor);
}

Value has_exported_tensors(const Use& use) {
  return use.unit.truth(
      std::ranges::any_of(use.unit.resources.exported_variables,
                          [](const auto& exported) { return is_tensor(exported.second); }));
}

constexpr auto of_hosts = std::to_array<Builtin>({
    {"@export_name", 2, 3, export_name},
    {"@export_symbol", 1, 2, export_symbol},
    {"@export", 2, 2, export_as},
    {"@get_symbol_id", 1, 1, get_symbol_id},
    {"@get_symbol_value", 2, 2, get_symbol_value},
    {"@get_tensor_ptr", 1, 1, get_tensor_ptr},
    {"@has_exported_tensors", 0, 0, has_exported_tensors},
});

}  // namespace

std::span<const Builtin> host_builtins() { return of_hosts; }

}  // namespace weft::csl
