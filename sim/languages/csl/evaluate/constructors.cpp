// The expressions that make a type, or a value with parts.
#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"

namespace weft::csl {
namespace {

const Type* checked(Unit& unit, Type wanted) {
  const Type* type = unit.types.intern(std::move(wanted));
  if (type->nesting > max_type_nesting)
    unit.fail(Code{"csl-limit"}, "this type is nested more than {} deep", max_type_nesting);
  if (type->bytes > 16 * max_elements) unit.fail(Code{"csl-limit"}, "this type is too large");
  return type;
}

void add_field(Unit& unit, Type& type, Field field) {
  if (!field.name.empty() && type.find_field(field.name))
    unit.fail(Code{"csl-name"}, "`{}` is given twice", field.name);
  type.fields.push_back(std::move(field));
}

/// A member without a number gets the lowest that is still free.
Type enum_of(Unit& unit, const Node& node) {
  Type type{.kind = Type::Kind::enumeration,
            .element = node[0] ? evaluate_type(unit, node[0]) : unit.types.u16,
            .origin = &node};
  if (!type.element->is(Type::Kind::integer) || type.element->is_wide())
    unit.fail(Code{"csl-type"}, "an enum stands for an integer type of up to 32 bits");
  std::set<Int> taken;
  for (const Node& member : std::span(node.parts).subspan(1)) {
    add_field(unit, type, {member.text});
    if (!member[0]) continue;
    const Scoped at(unit.at, &member);
    type.fields.back().number =
        coerce(unit, evaluate_known(unit, member[0]), type.element).integer();
    if (!taken.insert(type.fields.back().number).second)
      unit.fail(Code{"csl-name"}, "another member has this number");
  }
  Int next = 0;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    if (node[i + 1][0]) continue;
    while (taken.contains(next)) ++next;
    type.fields[i].number = next++;
  }
  return type;
}

const Type* type_of_form(Unit& unit, const Node& node) {
  if (node.kind == Node::Kind::enum_type) return checked(unit, enum_of(unit, node));
  if (node.kind == Node::Kind::record_type) {
    Type type{.kind = Type::Kind::record,
              .is_union = node.has(Node::is_union),
              .is_packed = node.has(Node::is_packed),
              .origin = &node};
    for (const Node& field : node.parts)
      add_field(unit, type, {field.text, evaluate_type(unit, field[0])});
    return checked(unit, std::move(type));
  }
  const Type* element = evaluate_type(unit, node[0]);
  const std::span rest = std::span(node.parts).subspan(1);
  if (node.kind == Node::Kind::pointer_type) {
    return checked(unit,
                   *unit.types.pointer(element, node.has(Node::is_const), node.has(Node::is_many)));
  }
  if (node.kind == Node::Kind::array_type) {
    std::vector<std::int64_t> lengths;
    for (const Node& length : rest)
      lengths.push_back(static_cast<std::int64_t>(evaluate_integer(unit, length, 0, max_elements)));
    return array_of(unit, element, std::move(lengths));
  }
  Type type{.kind = Type::Kind::function,
            .is_task = node.has(Node::is_task),
            .element = element,
            .is_comptime_only = true};
  for (const Node& parameter : rest) type.fields.push_back({"", evaluate_type(unit, parameter[0])});
  return checked(unit, std::move(type));
}

const Type* hint_for_part(const Type* whole, const Node& field, std::int64_t place) {
  if (whole == nullptr) return nullptr;
  if (whole->is(Type::Kind::array)) return whole->element;
  if (!whole->is(Type::Kind::record) || place >= whole->part_count()) return nullptr;
  const std::optional<int> named = whole->find_field(field.text);
  return named ? whole->part_type(field.text.empty() ? place : *named) : nullptr;
}

/// The anonymous struct of an initializer. A layout comes here several times for each PE, and
/// finding a type takes longer than all the rest.
Value record_of(Unit& unit, const Node& node, std::vector<Value> values) {
  const Type*& type = unit.program.last_types[&node];
  if (type == nullptr ||
      !std::ranges::equal(type->fields, values, {}, &Field::type, &Value::type)) {
    Type wanted{.kind = Type::Kind::record};
    for (std::size_t i = 0; i < values.size(); ++i)
      add_field(unit, wanted, {node[i + 1].text, values[i].type});
    type = checked(unit, std::move(wanted));
  }
  return make_parts(type, std::move(values));
}

/// The element of the array that a tensor access names, when its indices have these values.
Int element_at(Unit& unit, const Node& node, const Type& array, std::span<const Int> indices) {
  const std::size_t outer = unit.frame->locals.size();
  for (std::size_t i = 0; i < indices.size(); ++i)
    declare(unit, node[i + 1], unit.number(indices[i]));
  Int element = 0;
  for (std::size_t i = 1; i < node[0].parts.size(); ++i) {
    const Int length = array.lengths.empty() ? 1 : array.lengths[i - 1];
    element = element * length + evaluate_integer(unit, node[0][i], INT32_MIN, UINT32_MAX);
  }
  unit.frame->locals.resize(outer);
  return static_cast<std::int16_t>(element);  // An unsigned index may have wrapped.
}

}  // namespace

const Type* array_of(Unit& unit, const Type* element, std::vector<std::int64_t> lengths) {
  std::int64_t count = 1;
  for (const std::int64_t length : lengths)
    count = std::min(count * std::max<std::int64_t>(length, 1), max_elements + 1);
  if (count > max_elements)
    unit.fail(Code{"csl-limit"}, "an array may have {} elements", max_elements);
  return checked(unit,
                 {.kind = Type::Kind::array, .element = element, .lengths = std::move(lengths)});
}

Value evaluate_type_form(Unit& unit, const Node& node) {
  return {unit.types.type, type_of_form(unit, node)};
}

Value make_record(Unit& unit, std::vector<std::pair<std::string, Value>> fields) {
  Type type{.kind = Type::Kind::record};
  std::vector<Value> values;
  type.fields.reserve(fields.size());
  values.reserve(fields.size());
  for (auto& [name, value] : fields) {
    add_field(unit, type, {std::move(name), value.type});
    values.push_back(std::move(value));
  }
  return make_parts(checked(unit, std::move(type)), std::move(values));
}

Value evaluate_initializer(Unit& unit, const Node& node, const Type* hint) {
  const Type* type = node[0] ? evaluate_type(unit, node[0]) : nullptr;
  std::vector<Value> values;
  values.reserve(node.parts.size() - 1);
  for (const Node& field : std::span(node.parts).subspan(1)) {
    const Type* wanted = hint_for_part(type != nullptr ? type : hint, field, std::ssize(values));
    const bool is_typed = type != nullptr && wanted != nullptr;
    values.push_back(is_typed ? evaluate_as(unit, field[0], wanted)
                              : evaluate(unit, field[0], wanted));
    if (field.text.empty() != node[1].text.empty())
      unit.fail(Code{"csl-syntax"}, "either every field has a name, or none has");
  }
  if (type == nullptr) return record_of(unit, node, std::move(values));
  if (!type->is(Type::Kind::array))
    return coerce(unit, record_of(unit, node, std::move(values)), type);
  if (std::ssize(values) != type->part_count()) {
    unit.fail(Code{"csl-type"}, "`{}` has {} elements, and {} are given", to_string(type),
              type->part_count(), values.size());
  }
  return make_parts(type, std::move(values));
}

/// The indices are affine in the variables, so trying a few values tells the whole walk.
Value evaluate_tensor_access(Unit& unit, const Node& node) {
  const Value pointer = pointer_at(unit, node[0][0]);
  const Type& array = *pointer.type->element;
  const std::size_t rank = pointer.type->is_many ? 1 : array.lengths.size();
  if (node[0].parts.size() - 1 != rank) {
    unit.fail(Code{"csl-type"}, "`{}` takes {} indices",
              to_string(pointer.type->is_many ? pointer.type : &array), rank);
  }
  std::vector<Int> indices(node.parts.size() - 1);
  const Int offset = element_at(unit, node, array, indices);
  std::vector<std::pair<std::string, Value>> strides;
  std::vector<std::pair<std::string, Value>> extents(indices.size());
  Int travelled = 0;  // By the levels within, from their first element to their last.
  std::vector<Int> lasts(indices.size());
  Int whole_way = 0;
  for (std::size_t level = indices.size(); level-- > 0;) {
    const Scoped one(indices[level], 1);
    const Int step = static_cast<std::int16_t>(element_at(unit, node, array, indices) - offset);
    strides.emplace_back("", unit.number(step - travelled));
    extents[level].second =
        level == 0 ? evaluate(unit, node[1][0])
                   : unit.number(evaluate_integer(unit, node[level + 1][0], 0, 0xffff));
    if (level > 0) travelled += step * (extents[level].second.integer() - 1);
    const Value& extent = extents[level].second;
    lasts[level] =
        extent.get<Int>() != nullptr ? std::clamp<Int>(extent.integer() - 1, 0, INT16_MAX) : 2;
    whole_way += step * lasts[level];
  }
  if (element_at(unit, node, array, lasts) != static_cast<std::int16_t>(offset + whole_way))
    unit.fail(Code{"csl-type"}, "each index must be a sum of multiples of the variables");
  return make_record(unit, {{"base_address", pointer},
                            {"offset", unit.number(offset)},
                            {"stride", make_record(unit, std::move(strides))},
                            {"extent", make_record(unit, std::move(extents))}});
}

}  // namespace weft::csl
