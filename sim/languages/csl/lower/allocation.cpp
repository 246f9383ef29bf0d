#include "languages/csl/lower/allocation.hpp"

#include <algorithm>

#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"
#include "languages/csl/values/numbers.hpp"

namespace weft::csl {
namespace {

int words_for(const Type& type) { return static_cast<int>((type.bytes + 1) / 2); }

Symbol symbol_of(const Variable& variable, std::int32_t address) {
  const Type& whole = *variable.type;
  const Type& element = whole.is(Type::Kind::array) ? *whole.element : whole;
  Symbol symbol{.name = variable.name, .address = address, .span = variable.span};
  if (element.has_parts() || element.bytes == 1) {
    symbol.type = MachineType::u16;
    symbol.element_words = 1;
    symbol.shape = {words_for(whole)};
  } else {
    symbol.type = element.held();
    symbol.element_words = words_for(element);
    symbol.shape.assign(whole.lengths.begin(), whole.lengths.end());
  }
  symbol.strides.resize(symbol.shape.size());
  std::int32_t stride = symbol.element_words;
  for (std::size_t i = symbol.shape.size(); i-- > 0; stride *= symbol.shape[i])
    symbol.strides[i] = stride;
  return symbol;
}

std::int32_t take_memory(Unit& unit, const Variable& variable) {
  const Type& type = *variable.type;
  if (type.is_comptime_only) {
    unit.fail(Code{"csl-comptime"}, "`{}` is a `{}`, which exists only at compile time",
              variable.name, to_string(&type));
  }
  const std::int64_t most =
      std::min<std::int64_t>(unit.program.machine.core.memory_words, addressable_words);
  const std::int64_t taken = std::ssize(unit.builder.kernel.memory);
  if (taken + words_for(type) > most) {
    throw Error(
        unit.placed(error(Code{"csl-memory"}, variable.span ? variable.span : unit.at->span,
                          "`{}` takes {} bytes, and only {} of the PE's {} are left", variable.name,
                          type.bytes, 2 * std::max<std::int64_t>(most - taken, 0), 2 * most)));
  }
  const int alignment = std::max(variable.alignment, type.bytes >= 4 ? 4 : 2);
  return unit.builder.memory(words_for(type), alignment / 2);
}

std::shared_ptr<Variable> unnamed(const Type* type) {
  return std::make_shared<Variable>(
      Variable{.name = "a temporary value", .type = type, .is_stored = true});
}

bool fits_in_registers(const Type* type) { return !type->needs_memory && !type->is_comptime_only; }

}  // namespace

std::int32_t address_in_storage(Unit& unit, const std::shared_ptr<Variable>& variable) {
  if (const auto found = unit.addresses.find(variable); found != unit.addresses.end())
    return found->second;
  if (!variable->value.is_known() || (!variable->is_const && !variable->is_stored))
    unit.fail(Code{"csl-comptime"}, "`{}` has no address in the run", variable->name);
  const std::int32_t words = take_memory(unit, *variable);
  unit.addresses[variable] = 2 * words;
  if (variable->is_global && variable->type->part_count() + !variable->type->has_parts() > 0)
    unit.builder.kernel.symbols.push_back(symbol_of(*variable, words));
  write_initial(unit, 2 * std::int64_t{words}, variable->value);
  return 2 * words;
}

void allocate_local(Unit& unit, const std::shared_ptr<Variable>& variable, bool in_memory) {
  if (in_memory && unit.stack.share != nullptr && !variable->type->is_comptime_only)
    return place_on_stack(unit, *variable);
  unit.addresses[variable] = 2 * (in_memory ? take_memory(unit, *variable)
                                            : unit.builder.temporary(words_for(*variable->type)));
}

Place temporary_place(Unit& unit, const Type* type) {
  const std::shared_ptr<Variable> variable = unnamed(type);
  allocate_local(unit, variable, !fits_in_registers(type));
  return place_of(variable);
}

Place permanent_place(Unit& unit, const Type* type) {
  const std::shared_ptr<Variable> variable = unnamed(type);
  unit.addresses[variable] = 2 * (fits_in_registers(type) ? unit.builder.permanent(words_for(*type))
                                                          : take_memory(unit, *variable));
  return place_of(variable);
}

Place put_somewhere(Unit& unit, const Value& value) {
  if (const auto* stored = value.get<Value::Stored>()) return **stored;
  if (value.is_known()) {
    std::vector<std::shared_ptr<Variable>>& constants = unit.resources.constants;
    for (const std::shared_ptr<Variable>& constant : constants) {
      if (value.parts() != nullptr && constant->value.parts() == value.parts() &&
          constant->type == value.type)
        return place_of(constant);
    }
    return place_of(constants.emplace_back(std::make_shared<Variable>(
        Variable{.name = "a constant", .type = value.type, .value = value, .is_const = true})));
  }
  Place place = temporary_place(unit, value.type);
  store(unit, place, value);
  return place;
}

void write_initial(Unit& unit, std::int64_t address, const Value& value) {
  const Type& type = *value.type;
  const bool may_name_color = &type == unit.types.color;
  if (value.is_zero() && !may_name_color) return;
  if (type.has_parts()) {
    for (std::int64_t i = 0, count = type.part_count(); i < count; ++i)
      write_initial(unit, address + type.part_offset(i), part_of(value, i));
    return;
  }
  const Bits bits = bits_of(unit, value);
  for (int byte = 0; byte < type.bytes; ++byte, ++address) {
    Word& word = unit.builder.word(static_cast<std::int32_t>(address >> 1));
    const int shift = (address & 1) != 0 ? 8 : 0;
    word = (word & ~(0xffU << shift)) | (bits >> 8 * byte & 0xffU) << shift;
  }
}

Bits bits_of(Unit& unit, const Value& known) {
  if (const Address* address = known.get<Address>())
    return static_cast<Bits>(address_in_storage(unit, address->variable) + address->offset);
  if (const Function* function = known.get<Function>()) return entry_of(unit, *function);
  if (known.type->is_float()) return bits_of_float(*known.type, known.real());
  if (known.type == unit.types.color && known.integer() < max_colors)
    unit.resources.colors_in_the_run |= color_bit(static_cast<Color>(known.integer()));
  return static_cast<Bits>(known.integer());
}

}  // namespace weft::csl
