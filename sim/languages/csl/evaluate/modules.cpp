// Modules, and their globals.
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

/// The top level of a module, as a comptime context.
class TopLevel {
 public:
  TopLevel(Unit& unit, Module& module, const Node& node, const Frame* caller)
      : frame_{&module, caller, &node, unit.at},
        within_(unit.frame, &frame_),
        comptime_(unit.is_comptime, true),
        reachable_(unit.is_reachable, true),
        visit_(unit, node) {}

 private:
  Frame frame_;
  Scoped<Frame*> within_;
  Scoped<bool> comptime_;
  Scoped<bool> reachable_;
  Visit visit_;
};

std::string link_name_of(Unit& unit, const Node& node) {
  return node[2] ? evaluate_string(unit, node[2]) : node.text;
}

/// The command line has only numbers, so there one may stand for a bool, a color or the like.
Value from_number(Unit& unit, const Value& number, const Type* type) {
  if (type->is(Type::Kind::handle) && !is_queue(unit, type))
    return coerce(unit, number, unit.types.u16).as(type);
  const bool converts = type->is(Type::Kind::boolean) || type->is(Type::Kind::enumeration);
  return converts ? cast(unit, number, type) : coerce(unit, number, type);
}

Value value_of_param(Unit& unit, const Module& module, const Node& node, const Type* type) {
  if (const std::optional<int> field = module.params.type->find_field(node.text)) {
    Value value = part_of(module.params, *field);
    if (type == nullptr) return value;
    const bool may_be_typed = module.importer == nullptr && value.type == unit.types.comptime_int;
    return may_be_typed ? from_number(unit, value, type) : coerce(unit, value, type);
  }
  if (node[1]) return type != nullptr ? evaluate_as(unit, node[1], type) : evaluate(unit, node[1]);
  unit.fail(Code{"csl-param"}, "the param `{}` has been given no value{}", node.text,
            module.imported_at ? "" : fmt::format("; try --params={}:VALUE", node.text));
}

std::shared_ptr<Variable> make_global(Unit& unit, Module& module, const Node& node) {
  const Type* type = node[0] ? evaluate_type(unit, node[0]) : nullptr;
  const Value value = node.has(Node::is_param) ? value_of_param(unit, module, node, type)
                      : !node[1]               ? Value{type}
                      : type != nullptr        ? evaluate_as(unit, node[1], type)
                                               : evaluate(unit, node[1]);
  const bool is_const = node.has(Node::is_const);
  if (!is_const && value.type->is_comptime_only && !unit.is_layout) {
    unit.fail(Code{"csl-comptime"},
              "a `{}` exists only at compile time; give `{}` another type, or make it `const`",
              to_string(value.type), node.text);
  }
  const bool is_linked = node[2] || node.has(Node::is_export);
  return std::make_shared<Variable>(Variable{
      .name = is_linked ? link_name_of(unit, node) : module.prefix + node.text,
      .span = node.span,
      .type = value.type,
      .value = value,
      .is_stored = !is_const && !unit.is_layout,
      .is_const = is_const,
      .is_global = true,
      .alignment = node[3] ? static_cast<int>(evaluate_integer(unit, node[3], 1, 1 << 15)) : 0});
}

Reference find_definition(Unit& unit, const Node& node) {
  const std::string name = link_name_of(unit, node);
  const auto found = unit.linked.find(name);
  if (found == unit.linked.end())
    unit.fail(Code{"csl-name"}, "`{}` is `extern`, and no module of this PE exports it", name);
  return global_at(unit, *found->second.first, found->second.second);
}

void check_params(Unit& unit, const Module& module) {
  for (const Field& field : module.params.type->fields) {
    const auto found = module.file->index_of.find(field.name);
    if (found != module.file->index_of.end() &&
        module.file->declarations[found->second].has(Node::is_param))
      continue;
    // Each release of a library has had other params.
    if (is_bundled(module.file->source)) continue;
    unit.program.warn(warning(Code{"csl-param"}, module.imported_at, "`{}` has no param `{}`{}",
                              module.file->source->name, field.name,
                              did_you_mean(field.name, names_in(module))));
  }
}

/// Whether a global is made by an import, or by a call of a function of the file that has one.
bool imports(const File& file, const Node& global) {
  if (global.kind != Node::Kind::variable || global.has(Node::is_param)) return false;
  if (global[1].kind != Node::Kind::call) return global.has(Node::imports);
  const auto callee = file.index_of.find(global[1][0].text);
  return global.has(Node::imports) ||
         (callee != file.index_of.end() && file.declarations[callee->second].has(Node::imports));
}

/// Works out the globals that must exist whether or not anything uses them.
void open_module(Unit& unit, Module& module) {
  for (int index = -1; const Node& node : module.file->declarations) {
    ++index;
    if (imports(*module.file, node)) global_at(unit, module, index);
    if (!node.has(Node::is_export)) continue;
    const TopLevel top(unit, module, node, nullptr);
    const std::string name = link_name_of(unit, node);
    if (!unit.linked.try_emplace(name, &module, index).second)
      unit.fail(Code{"csl-name"}, "`{}` is exported twice", name);
    if (node.kind == Node::Kind::variable)
      bits_of(unit, address_of(unit, global_at(unit, module, index)));  // That gives it a place.
  }
}

}  // namespace

Module& import_module(Unit& unit, const File& file, Value params, const Span& imported_at) {
  if (std::ssize(unit.modules) == max_modules)
    unit.fail(Code{"csl-limit"}, "there are more than {} imports; do two files import each other?",
              max_modules);
  const Frame* frame = unit.frame;
  const bool is_named = frame != nullptr && frame->function != nullptr;
  Module& module = unit.modules.emplace_back(Module{
      &file, std::move(params),
      is_named ? fmt::format("{:.200}{}.", frame->module->prefix, frame->function->text) : "",
      frame != nullptr ? frame->module : nullptr, imported_at});
  check_params(unit, module);
  return module;
}

Value adopted(Unit& unit, const Value& value) {
  const auto copy_of = [&](const Module* module) {
    if (!unit.adopted.contains(module)) {
      Module copy{module->file, adopted(unit, module->params), module->prefix, module->importer,
                  module->imported_at};
      unit.adopted.emplace(module, std::move(copy));
    }
    return &unit.adopted.at(module);
  };
  if (const Function* function = value.get<Function>())
    return {value.type, Function{function->declaration, copy_of(function->module)}};
  if (Module* const* module = value.get<Module*>()) return {value.type, copy_of(*module)};
  const Type& type = *value.type;
  const bool are_numbers =
      type.is(Type::Kind::array) && (type.element->is_integer() || type.element->is_float());
  if (value.parts() == nullptr || are_numbers) return value;
  std::vector<Value> parts;
  for (const Value& part : value.parts()->values) parts.push_back(adopted(unit, part));
  return make_parts(value.type, std::move(parts));
}

Reference global_at(Unit& unit, Module& module, int index) {
  Module::Global& global = module.globals[index];
  if (global.variable) return {.place = place_of(global.variable)};
  if (global.function) return {*global.function};
  const Node& node = module.file->declarations[index];
  if (global.is_started) unit.fail(Code{"csl-comptime"}, "`{}` depends on itself", node.text);
  const Scoped started(global.is_started, true);
  const bool is_needed = unit.frame != nullptr;
  if (node.kind == Node::Kind::function && !node.has(Node::is_extern))
    return {*(global.function = function_value(unit, {&node, &module}))};
  const TopLevel top(unit, module, node, is_needed ? unit.frame : nullptr);
  if (node.has(Node::is_extern)) return find_definition(unit, node);
  global.variable = make_global(unit, module, node);
  return {.place = place_of(global.variable)};
}

std::optional<Reference> find_global(Unit& unit, Module& module, const std::string& name) {
  const auto found = module.file->index_of.find(name);
  if (found == module.file->index_of.end()) return std::nullopt;
  return global_at(unit, module, found->second);
}

std::vector<std::string> names_in(const Module& module) {
  std::vector<std::string> names;
  for (const Node& node : module.file->declarations) {
    if (!node.text.empty()) names.push_back(node.text);
  }
  return names;
}

void start_modules(Unit& unit) {
  const Scoped<Frame*> outside(unit.frame, nullptr);
  while (unit.started_modules < unit.modules.size()) {
    const std::size_t first = unit.started_modules;
    while (unit.started_modules < unit.modules.size())
      open_module(unit, unit.modules[unit.started_modules++]);
    // What is imported comes first, so that a module's own block has the last word.
    for (std::size_t i = unit.started_modules; i-- > first;) {
      for (const Node& node : unit.modules[i].file->declarations) {
        if (node.kind != Node::Kind::comptime) continue;
        const TopLevel top(unit, unit.modules[i], node, nullptr);
        evaluate(unit, node[0]);
      }
    }
  }
}

}  // namespace weft::csl
