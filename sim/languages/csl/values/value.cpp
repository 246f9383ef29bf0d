#include "languages/csl/values/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/interner.hpp"

namespace weft::csl {
namespace {

constexpr std::int64_t most_printed_parts = 1000;

std::string parts_text(const Value& value) {
  const Type& type = *value.type;
  std::vector<std::string> texts;
  for (std::int64_t i = 0; i < std::min(type.part_count(), most_printed_parts); ++i) {
    const std::string name = type.is(Type::Kind::record) ? type.fields[i].name : "";
    texts.push_back((name.empty() ? "" : "." + name + " = ") + to_string(part_of(value, i)));
    if (texts.back().size() > 80 * most_printed_parts) texts.back() = "…";
  }
  return fmt::format("{}{{ {} }}", type.is(Type::Kind::record) ? "." : to_string(value.type),
                     fmt::join(texts, ", "));
}

std::string integer_text(const Value& value) {
  const Type& type = *value.type;
  const Int number = value.integer();
  if (type.is(Type::Kind::boolean)) return number != 0 ? "true" : "false";
  if (type.name == "direction") return std::string(directions[number % directions.size()]);
  if (type.is(Type::Kind::handle)) return fmt::format("{}({})", type.name, number);
  const auto member = std::ranges::find(type.fields, number, &Field::number);
  const bool is_member = type.is(Type::Kind::enumeration) && member != type.fields.end();
  return is_member ? member->name : fmt::to_string(number);
}

}  // namespace

const Parts* Value::parts() const {
  const auto* shared = get<std::shared_ptr<Parts>>();
  return shared != nullptr ? shared->get() : nullptr;
}

bool Value::is_known() const {
  if (const Parts* whole = parts()) return whole->are_known;
  return get<Computed>() == nullptr && get<Stored>() == nullptr;
}

Value make_parts(const Type* type, std::vector<Value> values) {
  const bool known = std::ranges::all_of(values, &Value::is_known);
  if (type->is_wide() && known) {
    const Int bits = values[1].integer() << 32 | values[0].integer();
    return {type, type->is_signed ? Int{static_cast<std::int64_t>(bits)} : bits};
  }
  return {type, std::make_shared<Parts>(Parts{std::move(values), known})};
}

Value part_of(const Value& whole, std::int64_t part) {
  if (const Parts* parts = whole.parts()) return parts->values[part];
  const Type* type = whole.type->part_type(part);
  return whole.is_zero() ? Value{type} : Value{type, whole.integer() >> 32 * part & 0xffff'ffff};
}

bool owns_parts(const Value& whole) {
  const auto* shared = whole.get<std::shared_ptr<Parts>>();
  return shared != nullptr && shared->use_count() == 1;
}

Value& own_part(Value& whole, std::int64_t part) {
  if (owns_parts(whole)) return std::get<std::shared_ptr<Parts>>(whole.content)->values[part];
  auto copy = std::make_shared<Parts>();
  for (std::int64_t i = 0, count = whole.type->part_count(); i < count; ++i)
    copy->values.push_back(part_of(whole, i));
  whole.content = copy;
  return copy->values[part];
}

bool same(const Value& a, const Value& b) {
  if (a.type != b.type) return false;
  if (a.parts() == nullptr && b.parts() == nullptr) {
    if (a.get<Int>() != nullptr && b.is_zero()) return a.integer() == 0;
    if (b.get<Int>() != nullptr && a.is_zero()) return b.integer() == 0;
    if (a.content.index() != b.content.index()) return false;
    return std::visit(
        [&]<class T>(const T& mine) {
          if constexpr (std::is_same_v<T, Value::Text>)
            return a.text() == b.text();
          else if constexpr (std::is_same_v<T, double>)
            return std::bit_cast<std::uint64_t>(mine) == std::bit_cast<std::uint64_t>(b.real());
          else if constexpr (std::is_same_v<T, Computed>)
            return false;
          else
            return mine == std::get<T>(b.content);
        },
        a.content);
  }
  if (a.parts() == b.parts()) return true;
  for (std::int64_t i = 0, count = a.type->part_count(); i < count; ++i) {
    if (!same(part_of(a, i), part_of(b, i))) return false;
  }
  return true;
}

std::uint64_t hash_of_value(const Value& value) {
  if (const Int* number = value.get<Int>()) return static_cast<std::uint64_t>(*number);
  if (const double* real = value.get<double>()) return std::bit_cast<std::uint64_t>(*real);
  if (value.get<Value::Text>() != nullptr) return hash_of(value.text());
  std::uint64_t hash = 0;
  if (const Parts* parts = value.parts()) {
    for (const Value& part : parts->values) hash = hash_of(hash, hash_of_value(part));
  }
  return hash;
}

std::string to_string(const Value& value) {
  const Type& type = *value.type;
  if (const auto* named = value.get<const Type*>()) return to_string(*named);
  if (const auto* function = value.get<Function>()) return function->declaration->text;
  if (const auto* address = value.get<Address>())
    return "&" + address->variable->name + (address->offset != 0 ? "[…]" : "");
  if (type.is(Type::Kind::string)) return std::string(value.text());
  if (type.is(Type::Kind::comptime_float)) return fmt::format("{:#}", value.real());
  if (type.is_float()) return fmt::format("{:#}", static_cast<float>(value.real()));
  if (type.has_parts() && !type.is_wide()) return parts_text(value);
  if (type.is(Type::Kind::void_) || type.is(Type::Kind::module)) return to_string(value.type);
  return integer_text(value);
}

Place Place::part(std::int64_t index) const {
  Place within = *this;
  within.type = type->part_type(index);
  within.offset += type->part_offset(index);
  return within;
}

}  // namespace weft::csl
