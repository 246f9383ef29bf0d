#include "languages/csl/builtins/builtins.hpp"

#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"

namespace weft::csl {
namespace {

constexpr auto unsupported_builtins =
    std::to_array<std::string_view>({"@addc16", "@bind_rotating_tasks"});

const std::unordered_map<std::string_view, Builtin>& all_builtins() {
  static const auto all = [] {
    std::unordered_map<std::string_view, Builtin> by_name;
    for (const auto table : {general_builtins, layout_builtins, task_builtins, host_builtins,
                             register_builtins, descriptor_builtins, fifo_builtins, dsr_builtins,
                             operation_builtins, map_builtins, library_builtins}) {
      for (const Builtin& builtin : table()) by_name.emplace(builtin.name, builtin);
    }
    return by_name;
  }();
  return all;
}

[[noreturn]] void refuse_builtin(const Unit& unit, const std::string& name) {
  if (std::ranges::count(unsupported_builtins, name) > 0)
    unit.fail(Code{"csl-unsupported"}, "`{}` is not supported", name);
  std::vector<std::string> names;
  for (const auto& [known, builtin] : all_builtins()) {
    if (!known.starts_with("@__")) names.emplace_back(known);
  }
  std::ranges::sort(names);
  unit.fail(Code{"csl-name"}, "there is no builtin `{}`{}", name, did_you_mean(name, names));
}

}  // namespace

Value evaluate_builtin(Unit& unit, const Node& node, const Type* hint) {
  const auto found = all_builtins().find(node.text);
  if (found == all_builtins().end() ||
      (node.text.starts_with("@__") && !is_bundled(node.span.file)))
    refuse_builtin(unit, node.text);
  const auto& [name, least, most, evaluate_it] = found->second;
  if (const std::size_t count = node.parts.size(); count < least || count > most) {
    unit.fail(Code{"csl-type"}, "`{}` takes {}{} argument{}, not {}", name, least,
              most == least        ? ""
              : most == any_number ? " or more"
                                   : fmt::format(" to {}", most),
              most == 1 ? "" : "s", count);
  }
  return evaluate_it({unit, node, hint});
}

Value Use::record(std::size_t i) const {
  if (i >= count()) return make_record(unit, {});
  Value given = value(i);
  if (given.type == unit.types.void_) return make_record(unit, {});
  const Scoped at(unit.at, &node[i]);
  if (!given.type->is(Type::Kind::record)) unit.expected("a struct", given);
  return given;
}

int Use::handle(std::size_t i, const Type* type) const {
  const Value given = known(i);
  const Scoped at(unit.at, &node[i]);
  return static_cast<int>(coerce(unit, given, type).integer() & 0xffff);
}

Function Use::function(std::size_t i) const {
  const Value given = known(i);
  const Scoped at(unit.at, &node[i]);
  if (given.get<Function>() == nullptr) unit.expected("a task or a function", given);
  return *given.get<Function>();
}

const Type* Use::array_type(std::size_t i) const {
  const Type* given = type(i);
  const Scoped at(unit.at, &node[i]);
  if (!given->is(Type::Kind::array)) unit.expected("the type of an array", {given});
  return given;
}

void Use::require_start() const {
  if (unit.is_comptime && !unit.has_started) return;
  unit.fail(Code{"csl-comptime"}, "`{}` belongs in a top-level `comptime` block", node.text);
}

Queue Use::queue(std::size_t i) const {
  const Value given = known(i);
  const Scoped at(unit.at, &node[i]);
  if (!is_queue(unit, given.type)) unit.expected("a queue", given);
  return {given.type == unit.types.input_queue ? Side::input : Side::output,
          static_cast<int>(given.integer())};
}

void refuse_packed(const Unit& unit, const Type* type) {
  while (type->is(Type::Kind::array)) type = type->element;
  const auto is_whole = [](const Field& field) {
    return field.type->bit_size() == 8 * field.type->bytes;
  };
  if (!type->is_packed ||
      (std::ranges::all_of(type->fields, is_whole) && 8 * type->bytes == type->bit_size()))
    return;
  unit.fail(Code{"csl-unsupported"},
            "the bytes of a packed type in memory are not supported; `@bitcast` gives its bits");
}

void now_or_at_start(Unit& unit, std::function<void()> action) {
  if (unit.has_started) return action();
  unit.resources.at_start.emplace_back([&unit, at = unit.at, action = std::move(action)] {
    const Scoped there(unit.at, at);
    action();
  });
}

}  // namespace weft::csl
