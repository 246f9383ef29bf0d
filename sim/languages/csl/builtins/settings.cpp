#include "languages/csl/builtins/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {

Settings::Settings(Unit& unit, Value record) : unit_(unit), record_(std::move(record)) {
  if (!record_.type->is(Type::Kind::record)) unit.expected("a struct", record_);
}

void Settings::allow(Names names) const {
  for (const Field& field : record_.type->fields) {
    if (std::ranges::count(names, field.name) > 0) continue;
    const std::vector<std::string> known(names.begin(), names.end());
    unit_.warn(Code{"csl-setting"}, "`.{}` means nothing here, and is ignored{}", field.name,
               did_you_mean(field.name, known));
  }
}

std::optional<Value> Settings::get(std::string_view name) const {
  const std::optional<int> field = record_.type->find_field(name);
  if (!field || record_.type->part_type(*field) == unit_.types.void_) return std::nullopt;
  return read_part(unit_, record_, *field);
}

Value Settings::require(std::string_view name) const {
  std::optional<Value> value = get(name);
  if (!value) unit_.fail(Code{"csl-type"}, "the field `.{}` is missing", name);
  return *std::move(value);
}

Value Settings::known(std::string_view name, const Value& value) const {
  if (!value.is_known())
    unit_.fail(Code{"csl-comptime"}, "`.{}` must be known at compile time", name);
  return value;
}

bool Settings::flag(std::string_view name) const {
  const std::optional<Value> value = get(name);
  return value && coerce(unit_, known(name, *value), unit_.types.boolean).integer() != 0;
}

std::optional<Int> Settings::integer(std::string_view name, Int most) const {
  const std::optional<Value> value = get(name);
  if (!value) return std::nullopt;
  const Int number = coerce(unit_, known(name, *value), unit_.types.comptime_int).integer();
  if (number < 0 || number > most)
    unit_.fail(Code{"csl-range"}, "`.{}` must be from 0 to {}, not {}", name, most, number);
  return number;
}

std::optional<int> Settings::choice(std::string_view name, Names names) const {
  const std::optional<Value> value = get(name);
  if (!value) return std::nullopt;
  const Settings inner(unit_, *value);
  inner.allow(names);
  const auto* found =
      std::ranges::find_if(names, [&](std::string_view one) { return inner.flag(one); });
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

}  // namespace weft::csl
