// Calls. A function is carried out at compile time, or expanded in place, or compiled once for each
// set of compile-time arguments and jumped to.
#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

bool is_library(const Function& function) { return is_bundled(function.module->file->source); }

/// Whether only the compiler can hold the argument, or the function asks for it to be known.
bool is_fixed(const Node& parameter, const Value& argument) {
  return parameter.has(Node::is_comptime) || argument.type->is_comptime_only;
}

void check_count(const Unit& unit, std::string_view name, std::size_t wanted, std::size_t given) {
  if (wanted == given) return;
  unit.fail(Code{"csl-type"}, "`{}` takes {} argument{}, not {}", name, wanted,
            wanted == 1 ? "" : "s", given);
}

/// A call whose arguments have been worked out.
struct Invocation {
  Function function;
  std::vector<Value> arguments;
  const Type* result = nullptr;
  std::vector<std::shared_ptr<Variable>> parameters;  ///< Constants that hold the arguments.
};

Frame frame_for(const Unit& unit, Function function) {
  return {function.module, unit.frame, function.declaration, unit.at};
}

/// The type of a parameter, and of the result, may depend on the arguments before it.
Invocation prepare(Unit& unit, Function function, std::size_t count, const Arguments& arguments) {
  const Node& declaration = *function.declaration;
  check_count(unit, declaration.text, parameters_of(declaration).size(), count);
  Frame frame = frame_for(unit, function);
  const auto type_in_frame = [&](const Node& node) {
    const Scoped within(unit.frame, &frame);
    return evaluate_type(unit, node);
  };
  Invocation call{function};
  call.arguments.reserve(count);
  frame.locals.reserve(count);
  for (const Node& parameter : parameters_of(declaration)) {
    const bool is_comptime = parameter.has(Node::is_comptime);
    const Value value = arguments(call.arguments.size(), type_in_frame(parameter[0]), is_comptime);
    if (is_comptime && !value.is_known())
      unit.fail(Code{"csl-comptime"}, "`{}` must be known at compile time", parameter.text);
    frame.locals.push_back(std::make_shared<Variable>(
        Variable{.name = parameter.text, .type = value.type, .value = value, .is_const = true}));
    call.arguments.push_back(value);
  }
  call.result = type_in_frame(declaration[0]);
  call.parameters = std::move(frame.locals);
  return call;
}

Value expand_in_place(Unit& unit, const Invocation& call) {
  const Node& declaration = *call.function.declaration;
  unit.step();
  // A user's function that a library calls is counted on its own lines.
  const Scoped site(unit.library_call, !is_library(call.function)     ? nullptr
                                       : unit.library_call != nullptr ? unit.library_call
                                                                      : unit.at);
  Frame frame = frame_for(unit, call.function);
  const Scoped within(unit.frame, &frame);
  if (std::ranges::all_of(call.arguments, &Value::is_known)) {
    frame.locals = call.parameters;
  } else {
    for (std::size_t i = 0; const Node& parameter : parameters_of(declaration))
      declare(unit, parameter, call.arguments[i++]);
  }
  return evaluate_body(unit, declaration, call.result);
}

std::optional<Place> result_place(Unit& unit, const Type* type) {
  return type == unit.types.void_ ? std::nullopt : std::optional(permanent_place(unit, type));
}

Instance& instance_for(Unit& unit, const Invocation& call) {
  const std::span parameters = parameters_of(*call.function.declaration);
  const auto serves = [&](const Instance& instance) {
    if (instance.function != call.function) return false;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Value& given = call.arguments[i];
      if (given.type != instance.arguments[i].type) return false;
      if (!instance.parameters[i] && !same(given, instance.arguments[i])) return false;
    }
    return true;
  };
  if (const auto found = std::ranges::find_if(unit.instances, serves);
      found != unit.instances.end())
    return *found;
  if (std::ssize(unit.instances) == max_functions)
    unit.fail(Code{"csl-limit"}, "the kernel has more than {} functions", max_functions);
  Instance& instance = unit.instances.emplace_back(
      Instance{.function = call.function,
               .arguments = call.arguments,
               .result = result_place(unit, call.result),
               .return_to = direct(MachineType::u16, unit.builder.permanent(1)),
               .entry = unit.builder.label(),
               .origin = unit.chain()});
  instance.origin.insert(
      instance.origin.begin(),
      {fmt::format("`{}` is called here", call.function.declaration->text), unit.at->span});
  for (std::size_t i = 0; const Value& argument : call.arguments) {
    instance.parameters.push_back(is_fixed(parameters[i++], argument)
                                      ? std::nullopt
                                      : std::optional(permanent_place(unit, argument.type)));
  }
  return instance;
}

/// Passes the arguments, notes where to come back to, leaves by `jump`, and gives the result.
Value transfer(Unit& unit, const Instance& callee, const std::vector<Value>& arguments,
               const std::function<void()>& jump) {
  if (unit.instance != nullptr) unit.instance->callees.emplace_back(&callee, unit.at);
  if (unit.stack.share != nullptr) unit.stack.share->callees.push_back(&callee);
  keeping_registers(unit, [&] {
    for (std::size_t i = 0; const std::optional<Place>& parameter : callee.parameters) {
      if (parameter) store(unit, *parameter, arguments[i]);
      ++i;
    }
    Builder& code = unit.code();
    const Label back = code.label();
    code.move(callee.return_to, immediate(MachineType::u16, code.table_entry(back)),
              Purpose::elided);
    code.emit({.op = Op::spend});
    jump();
    code.bind(back);
  });
  return callee.result ? settled(unit, load(unit, *callee.result)) : unit.none();
}

Value call_instance(Unit& unit, const Invocation& call) {
  const Instance& instance = instance_for(unit, call);
  return transfer(unit, instance, call.arguments, [&] {
    // A jump back may not be free. One forward is paid for as the call.
    const bool is_behind = unit.builder.position_of(instance.entry) >= 0;
    unit.code().jump(instance.entry, is_behind ? Purpose::ordinary : Purpose::elided);
  });
}

Instance& convention_for(Unit& unit, const Type* type) {
  if (type == unit.types.any_function)
    unit.fail(Code{"csl-comptime"}, "a generic function has no address");
  const auto [entry, is_new] = unit.conventions.try_emplace(type);
  Instance& convention = entry->second;
  if (!is_new) return convention;
  for (const Field& field : type->fields)
    convention.parameters.emplace_back(permanent_place(unit, field.type));
  convention.result = result_place(unit, type->element);
  convention.return_to = direct(MachineType::u16, unit.builder.permanent(1));
  return convention;
}

Value call_through(Unit& unit, const Value& pointer, std::size_t count,
                   const Arguments& arguments) {
  const Type* type = pointer.type->element;
  check_count(unit, to_string(type), type->fields.size(), count);
  std::vector<Value> values;
  for (const Field& field : type->fields)
    values.push_back(arguments(values.size(), field.type, false));
  return transfer(unit, convention_for(unit, type), values, [&] {
    unit.code().emit({.op = Op::jump_through, .a = operand_of(unit, pointer)});
  });
}

Arguments given(Unit& unit, const std::vector<Value>& values) {
  return [&](std::size_t index, const Type* type, bool /*is_comptime*/) {
    return coerce(unit, values[index], type);
  };
}

/// Starts the code of a function, in a frame of its own, and runs `body` there.
void begin_code(Unit& unit, Function function, Instance* instance, Label entry,
                const std::function<void()>& body) {
  Frame frame{.module = function.module, .function = function.declaration, .instance = instance};
  const Scoped within(unit.frame, &frame);
  const Scoped at(unit.at, function.declaration);
  const Scoped current(unit.instance, instance);
  unit.builder.begin_function();
  unit.builder.bind(entry);
  unit.is_reachable = true;
  body();
}

/// An array stays where it was passed, unless a further call may put another there.
void declare_parameters(Unit& unit, const Instance& instance) {
  const Node& declaration = *instance.function.declaration;
  const bool recurses = unit.stack.plan.recursive_functions.contains(&declaration);
  for (std::size_t i = 0; const Node& parameter : parameters_of(declaration)) {
    const std::optional<Place>& place = instance.parameters[i];
    if (place && place->type->needs_memory && !recurses) {
      place->variable->name = parameter.text;
      place->variable->is_const = true;
      unit.frame->locals.push_back(place->variable);
    } else {
      declare(unit, parameter, place ? load(unit, *place) : instance.arguments[i]);
    }
    ++i;
  }
}

void compile_instance(Unit& unit, Instance& instance) {
  const Node& declaration = *instance.function.declaration;
  begin_code(unit, instance.function, &instance, instance.entry, [&] {
    with_share_of_stack(unit, declaration, [&] {
      declare_parameters(unit, instance);
      const Value result = evaluate_body(
          unit, declaration, instance.result ? instance.result->type : unit.types.void_);
      if (instance.result && unit.is_reachable) store(unit, *instance.result, result);
    });
    unit.code().return_from(instance.entry, instance.return_to,
                            !declaration.has(Node::is_noinline));
  });
}

/// The callee may itself call through a pointer of this type, so the way back is put aside.
void compile_entry(Unit& unit, Function function, Label entry) {
  const Scoped at(unit.at, function.declaration);
  const Value callee = function_value(unit, function);
  Instance& convention = convention_for(unit, callee.type);
  begin_code(unit, function, &convention, entry, [&] {
    const Operand back = unit.builder.temporary(MachineType::u16);
    unit.code().move(back, convention.return_to, Purpose::elided);
    std::vector<Value> arguments;
    for (const auto& place : convention.parameters) arguments.push_back(load(unit, *place));
    const Value result = call(unit, callee, arguments);
    if (convention.result) store(unit, *convention.result, result);
    unit.code().return_from(entry, back, false);
  });
}

}  // namespace

Value function_value(Unit& unit, Function function) {
  const Node& declaration = *function.declaration;
  Type type{.kind = Type::Kind::function,
            .is_task = declaration.has(Node::is_task),
            .is_comptime_only = true};
  Frame frame = frame_for(unit, function);
  const Scoped within(unit.frame, &frame);
  for (const Node& parameter : parameters_of(declaration)) {
    const Type* wanted = evaluate_type(unit, parameter[0]);
    const bool is_inline = declaration.has(Node::is_inline);
    if (parameter.has(Node::is_comptime) || wanted->is_comptime_only || is_inline)
      return {unit.types.any_function, function};
    type.fields.push_back({"", wanted});
    frame.locals.push_back(std::make_shared<Variable>(
        Variable{.name = parameter.text, .type = wanted, .value = {wanted, Computed{}}}));
  }
  try {
    type.element = evaluate_type(unit, declaration[0]);
  } catch (const Error&) {
    // Its result depends on the values of its arguments, or else its first call will say.
    return {unit.types.any_function, function};
  }
  return {unit.types.intern(std::move(type)), function};
}

Value call(Unit& unit, const Value& callee, std::size_t count, const Arguments& arguments) {
  const Function* function = callee.get<Function>();
  if (function == nullptr) {
    if (!callee.type->is(Type::Kind::pointer) || !callee.type->element->is(Type::Kind::function))
      unit.expected("a function", callee);
    return call_through(unit, callee, count, arguments);
  }
  const Node& declaration = *function->declaration;
  const Invocation invocation = prepare(unit, *function, count, arguments);
  const bool all_known = std::ranges::all_of(invocation.arguments, &Value::is_known);
  const bool gives_fixed =
      invocation.result->is_comptime_only && invocation.result != unit.types.void_;
  const Scoped comptime(unit.is_comptime, unit.is_comptime || (gives_fixed && all_known));
  const bool takes_mixed = std::ranges::any_of(invocation.arguments, [](const Value& argument) {
    return argument.type->is_comptime_only && !argument.is_known();
  });
  if (unit.is_comptime || declaration.has(Node::is_inline) || gives_fixed || takes_mixed)
    return expand_in_place(unit, invocation);
  return call_instance(unit, invocation);
}

Value call(Unit& unit, const Value& callee, const std::vector<Value>& arguments) {
  return call(unit, callee, arguments.size(), given(unit, arguments));
}

void expand(Unit& unit, Function function, const std::vector<Value>& arguments) {
  const Invocation invocation = prepare(unit, function, arguments.size(), given(unit, arguments));
  Frame frame{.module = function.module, .function = function.declaration};
  const Scoped within(unit.frame, &frame);
  with_share_of_stack(unit, *function.declaration, [&] {
    for (std::size_t i = 0; const Node& parameter : parameters_of(*function.declaration))
      declare(unit, parameter, invocation.arguments[i++]);
    evaluate_body(unit, *function.declaration, invocation.result);
  });
}

Value call_support(Unit& unit, const std::string& name, const std::vector<Value>& arguments,
                   std::string_view library) {
  const File& file = unit.program.open(library, unit.at->span);
  const auto found = std::ranges::find(unit.modules, &file, &Module::file);
  Module& support = found != unit.modules.end()
                        ? *found
                        : import_module(unit, file, make_record(unit, {}), unit.at->span);
  return call(unit, member_of(unit, {{unit.types.module, &support}}, name).value, arguments);
}

int entry_of(Unit& unit, Function function) {
  auto found = std::ranges::find(unit.pointed_at, function, &Pointee::function);
  if (found != unit.pointed_at.end()) return found->index;
  const Label entry = unit.builder.label();
  unit.builder.span = &unit.at->span;
  return unit.pointed_at.emplace_back(Pointee{function, entry, unit.builder.table_entry(entry)})
      .index;
}

void compile_callees(Unit& unit) {
  const auto lacks_code = [&](Label entry) { return unit.builder.position_of(entry) < 0; };
  for (std::size_t instances = 0, pointers = 0;;) {
    start_modules(unit);
    if (instances < unit.instances.size()) {
      Instance& instance = unit.instances[instances++];
      if (lacks_code(instance.entry)) compile_instance(unit, instance);
    } else if (pointers < unit.pointed_at.size()) {
      const Pointee pointee = unit.pointed_at[pointers++];
      if (lacks_code(pointee.entry)) compile_entry(unit, pointee.function, pointee.entry);
    } else {
      return;
    }
  }
}

}  // namespace weft::csl
