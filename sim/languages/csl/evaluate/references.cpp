// Names, members, elements and pointers: the expressions that may stand for a place.
#include <algorithm>
#include <array>
#include <ranges>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

const std::shared_ptr<Variable>* find_local(const Unit& unit, const std::string& name) {
  for (const auto& local : std::views::reverse(unit.frame->locals)) {
    if (local->name[0] == name[0] && local->name == name) return &local;
  }
  return nullptr;
}

std::variant<int, Value> find_meaning(Unit& unit, const std::string& name) {
  const auto& globals = unit.frame->module->file->index_of;
  if (const auto found = globals.find(name); found != globals.end()) return found->second;
  if (const Type* type = unit.types.called(name)) return Value{unit.types.type, type};
  if (name == "true" || name == "false") return unit.truth(name == "true");
  if (const auto* found = std::ranges::find(directions, name); found != directions.end())
    return Value{unit.types.direction, Int{found - directions.begin()}};

  std::vector<std::string> names = names_in(*unit.frame->module);
  for (const auto& local : unit.frame->locals) names.push_back(local->name);
  std::ranges::copy(unit.types.names(), std::back_inserter(names));
  names.insert(names.end(), directions.begin(), directions.end());
  unit.fail(Code{"csl-name"}, "`{}` is not declared{}", name, did_you_mean(name, names));
}

/// Of a name that is not local.
const std::variant<int, Value>& meaning_of_name(Unit& unit, const Node& node) {
  auto& meanings = unit.program.meanings;
  const auto found = meanings.find(&node);
  if (found != meanings.end()) return found->second;
  return meanings.emplace(&node, find_meaning(unit, node.text)).first->second;
}

Reference look_up(Unit& unit, const Node& node) {
  if (const auto* local = find_local(unit, node.text)) return {.place = place_of(*local)};
  const std::variant<int, Value>& meaning = meaning_of_name(unit, node);
  if (const Value* value = std::get_if<Value>(&meaning)) return {*value};
  return global_at(unit, *unit.frame->module, std::get<int>(meaning));
}

[[noreturn]] void refuse_member(const Unit& unit, const Type& type, const std::string& name) {
  std::vector<std::string> names;
  for (const Field& field : type.fields) names.push_back(field.name);
  unit.fail(Code{"csl-name"}, "`{}` has no member `{}`{}", to_string(&type), name,
            did_you_mean(name, names));
}

Reference part_within(Unit& unit, const Reference& whole, std::int64_t part) {
  if (!whole.place) return {read_part(unit, whole.value, part)};
  const Place place = whole.place->part(part);
  // A table in a struct of params can lie in memory, though the struct cannot.
  const bool is_detached = place.is_const && place.variable &&
                           place.variable->type->is_comptime_only && place.type->needs_memory &&
                           !place.type->is_comptime_only;
  return is_detached ? Reference{load(unit, place)} : Reference{.place = place};
}

/// A pointer to one thing stands for that thing, and `comptime_struct` for the struct that it
/// holds.
Reference opened(Unit& unit, Reference whole) {
  const Type& type = *whole.type();
  if (type.is(Type::Kind::pointer) && !type.is_many)
    return {.place = dereference(unit, value_of(unit, whole))};
  if (type.is(Type::Kind::any_record) || type.is(Type::Kind::any)) return {value_of(unit, whole)};
  if (const auto* stored = whole.value.get<Value::Stored>()) return {.place = **stored};
  return whole;
}

Reference element_of_array(Unit& unit, Reference whole, std::span<const Value> indices) {
  const Type& array = *whole.type();
  Subscript subscript{.bound = static_cast<std::int32_t>(array.part_count()),
                      .stride = static_cast<std::int32_t>(array.element->bytes)};
  std::int64_t step = 1;
  for (std::size_t i = indices.size(); i-- > 0; step *= array.lengths[i]) {
    const Value& index = indices[i];
    if (!index.is_known()) {
      const Value narrow = index.type->is_wide() ? cast(unit, index, unit.types.i32) : index;
      subscript.terms.push_back({static_cast<std::int32_t>(step), register_of(unit, narrow)});
    } else if (index.integer() >= 0 && index.integer() < array.lengths[i]) {
      subscript.constant += static_cast<std::int64_t>(index.integer()) * step;
    } else {
      unit.fail(Code{"csl-range"}, "the index {} is outside `{}`", index.integer(),
                to_string(&array));
    }
  }
  if (subscript.terms.empty()) return part_within(unit, whole, subscript.constant);
  if (array.is_comptime_only) {
    unit.fail(Code{"csl-comptime"}, "an index into `{}` must be known at compile time",
              to_string(&array));
  }
  Place place = whole.place ? *whole.place : put_somewhere(unit, whole.value);
  place.type = array.element;
  place.subscripts.push_back(std::move(subscript));
  return {.place = std::move(place)};
}

}  // namespace

Place dereference(Unit& unit, const Value& pointer) {
  if (!pointer.type->is(Type::Kind::pointer)) unit.expected("a pointer", pointer);
  const Type* element = pointer.type->element;
  if (const Address* known = pointer.get<Address>())
    return {element, known->variable, {}, known->offset, {}, pointer.type->is_const};
  if (element->is_comptime_only)
    unit.fail(Code{"csl-type"}, "a `{}` cannot be followed", to_string(pointer.type));
  return {
      .type = element, .pointer = register_of(unit, pointer), .is_const = pointer.type->is_const};
}

Reference member_of(Unit& unit, Reference whole, const std::string& name) {
  if (whole.type() == unit.types.module) {
    const Value value = value_of(unit, whole);
    if (value.is_zero()) unit.fail(Code{"csl-comptime"}, "this module has not been set");
    Module& module = **value.get<Module*>();
    if (std::optional<Reference> global = find_global(unit, module, name))
      return *std::move(global);
    unit.fail(Code{"csl-name"}, "`{}` declares no `{}`{}", module.file->source->name, name,
              did_you_mean(name, names_in(module)));
  }
  if (whole.type() == unit.types.type) {
    const Value value = value_of(unit, whole);
    const Type* type = value.is_zero() ? unit.types.void_ : *value.get<const Type*>();
    const std::optional<int> member = type->find_field(name);
    if (!member || !type->is(Type::Kind::enumeration)) refuse_member(unit, *type, name);
    return {{type, type->fields[*member].number}};
  }
  whole = opened(unit, std::move(whole));
  const std::optional<int> field = whole.type()->find_field(name);
  if (!field || !whole.type()->is(Type::Kind::record)) refuse_member(unit, *whole.type(), name);
  return part_within(unit, whole, *field);
}

Reference element_of(Unit& unit, Reference whole, std::span<const Value> indices) {
  whole = opened(unit, std::move(whole));
  const Type& type = *whole.type();
  for (const Value& index : indices) {
    if (!index.type->is_integer()) unit.expected("an integer as an index", index);
  }
  if (!type.is(Type::Kind::array) && !type.is_many && !type.is_tuple())
    unit.expected("an array", {&type});
  const std::size_t rank = std::max<std::size_t>(type.lengths.size(), 1);
  if (indices.size() != rank) {
    unit.fail(Code{"csl-type"}, "`{}` takes {} {}, not {}", to_string(&type), rank,
              rank == 1 ? "index" : "indices", indices.size());
  }
  if (type.is(Type::Kind::array)) return element_of_array(unit, std::move(whole), indices);
  if (type.is_many) {
    const Value moved = advanced(unit, value_of(unit, whole), indices[0], type.element->bytes);
    return {.place = dereference(unit, moved)};
  }
  if (!indices[0].is_known())
    unit.fail(Code{"csl-comptime"}, "an index into a tuple must be known at compile time");
  if (indices[0].integer() < 0 || indices[0].integer() >= type.part_count())
    unit.fail(Code{"csl-range"}, "the tuple has no element {}", indices[0].integer());
  return part_within(unit, whole, static_cast<std::int64_t>(indices[0].integer()));
}

Reference refer(Unit& unit, const Node& node) {
  const Visit visit(unit, node);
  switch (node.kind) {
    case Node::Kind::name: return look_up(unit, node);
    case Node::Kind::member: return member_of(unit, refer(unit, node[0]), node.text);
    case Node::Kind::dereference: return {.place = dereference(unit, evaluate(unit, node[0]))};
    case Node::Kind::index: {
      Reference whole = refer(unit, node[0]);
      std::vector<Value> indices;
      for (const Node& index : std::span(node.parts).subspan(1))
        indices.push_back(evaluate(unit, index));
      return element_of(unit, std::move(whole), indices);
    }
    default: break;
  }
  if (node.kind == Node::Kind::builtin && node.text == "@field" && node.parts.size() == 2)
    return member_of(unit, refer(unit, node[0]), evaluate_string(unit, node[1]));
  return {evaluate(unit, node)};
}

Value value_of(Unit& unit, const Reference& reference) {
  return reference.place ? load(unit, *reference.place) : reference.value;
}

Value value_of_name(Unit& unit, const Node& node) {
  const std::shared_ptr<Variable>* variable = find_local(unit, node.text);
  if (variable == nullptr) {
    const std::variant<int, Value>& meaning = meaning_of_name(unit, node);
    if (const Value* value = std::get_if<Value>(&meaning)) return *value;
    variable = &unit.frame->module->globals[std::get<int>(meaning)].variable;
  }
  if (*variable && !(*variable)->is_stored) return (*variable)->value;
  return value_of(unit, look_up(unit, node));
}

Value address_of(Unit& unit, const Reference& reference) {
  const Type* type = reference.type();
  if (type->is(Type::Kind::function))
    return value_of(unit, reference).as(unit.types.pointer(type, true));
  if (reference.place) return pointer_to(unit, *reference.place);
  if (!type->is(Type::Kind::array)) unit.fail(Code{"csl-type"}, "only a variable has an address");
  return pointer_to(unit, put_somewhere(unit, reference.value));
}

Value pointer_at(Unit& unit, const Node& node) {
  const Reference named = refer(unit, node);
  return named.type()->is(Type::Kind::pointer) ? value_of(unit, named) : address_of(unit, named);
}

}  // namespace weft::csl
