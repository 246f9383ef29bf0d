#include "languages/tungsten/check/values/calls.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

namespace {

[[noreturn]] void refuse_argument(const ast::Declarator& parameter, const Span& span,
                                  const std::string& wanted, Code code = Code{"type-mismatch"}) {
  throw Error(error(code, span, "parameter `{}` needs {}", parameter.name, wanted)
                  .with_note("it is declared here", parameter.span));
}

/// Whether the right arguments might put the error right: constants, or arrays of another size.
bool depends_on_arguments(const Error& problem) {
  const std::string& code = problem.diagnostics()[0].code;
  return code == "not-constant" || code == "bad-size";
}

}  // namespace

void require_arguments(const ast::Expr& call, std::size_t count) {
  if (call.operands.size() == count) return;
  fail(Code{"bad-call"}, call.span, "`{}` takes {} argument{}, but is given {}", call.text, count,
       count == 1 ? "" : "s", call.operands.size());
}

Meaning CallExpander::call(const ast::Expr& expression) {
  const Entity* found = scopes_.find(Space::function, expression.text);
  if (found == nullptr) return expressions_.call_builtin(expression);
  const Callable callee = std::get<Callable>(*found);
  const ast::Function& function = *callee.function;
  require_arguments(expression, function.parameters.size());
  std::vector<Meaning> arguments;
  std::vector<bool> rests_on_call;
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    const int known_reads = builder_.known_reads();
    arguments.push_back(
        argument_for(function.parameters[i].declarators[0], *expression.operands[i]));
    rests_on_call.push_back(builder_.known_reads() != known_reads);
  }

  const auto scope = scopes_.enter(callee.scope);
  Statements steps;
  std::vector<const Variable*> arrays;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ast::Declaration& parameter = function.parameters[i];
    if (const auto* object = std::get_if<Object>(&arguments[i]);
        object && !object->type.is_scalar())
      arrays.push_back(object->place.variable);
    scopes_.bind(Space::value, parameter.declarators[0].name, parameter.declarators[0].span,
                 pass(function, parameter, arguments[i], rests_on_call[i],
                      expression.operands[i]->span, steps));
  }
  return expand(function, std::move(steps), std::move(arrays), expression.span);
}

StmtPtr CallExpander::check_return(const ast::Stmt& statement) {
  Returns& returns = *around_.returns;
  const Span& span = statement.span;
  const StmtPtr exit = make({.kind = Stmt::Kind::leave_function, .span = span, .renames = true});
  Statements steps;
  if (returns.aggregate) {
    if (!statement.value) fail(Code{"bad-return"}, span, "this must return a value");
    initializers_.assign_aggregate(*returns.aggregate, *statement.value, steps);
  } else if (statement.value) {
    const Meaning value = places_.resolve(*statement.value);
    const auto* object = std::get_if<Object>(&value);
    if (object != nullptr && !object->type.is_scalar() && returns.exits.empty() &&
        !returns.function->result.given()) {
      returns.aggregate = builder_.new_object(returns.function->name, span, object->type);
      builder_.copy(*returns.aggregate, value, statement.value->span, steps);
    } else {
      exit->value = builder_.scalar_of(value, statement.value->span);
    }
  }
  returns.exits.push_back(exit);
  steps.push_back(exit);
  return block_of(std::move(steps), span);
}

void CallExpander::dry_run(const Callable& callable) {
  const ast::Function& function = *callable.function;
  const auto scope = scopes_.enter(callable.scope);
  try {
    for (const ast::Declaration& parameter : function.parameters) {
      const ast::Declarator& declarator = parameter.declarators[0];
      scopes_.bind(Space::value, declarator.name, declarator.span, stand_in(parameter));
    }
    expand(function, {}, {}, function.span);
  } catch (const Error& problem) {
    if (!depends_on_arguments(problem)) throw;
    active_.clear();
  }
}

/// Checks the body in the current scope, which holds the parameters. `steps` fill them.
Meaning CallExpander::expand(const ast::Function& function, Statements steps,
                             std::vector<const Variable*> arrays, const Span& span) {
  if (std::ranges::find(active_, &function) != active_.end()) {
    fail(Code{"recursion"}, span, "`{}` is called from within itself; functions cannot recurse",
         function.name);
  }
  usage_.use(&function);
  Returns returns{&function};
  const Override inside(around_, {.returns = &returns});
  active_.push_back(&function);
  // The argument overrules a parameter's first dimension, but that must still make sense.
  for (const ast::Declaration& parameter : function.parameters) {
    const std::vector<ast::ExprPtr>& sizes = parameter.declarators[0].dimensions;
    if (!sizes.empty() && sizes[0]) as_whole_number(expressions_.unwrapped_value(*sizes[0]));
  }
  if (function.result.given()) {
    if (const DataType type = types_.base_type(function.result); !type.is_scalar())
      returns.aggregate = builder_.new_object(function.name, span, type);
  }
  const StmtPtr body = statements_.check_scoped(*function.body);
  active_.pop_back();

  if (function.result.given() && returns.exits.empty()) {
    fail(Code{"bad-return"}, function.span, "`{}` has a result type, but never returns a value",
         function.name);
  }
  std::optional<Object>& aggregate = returns.aggregate;
  if (aggregate) steps.insert(steps.begin(), declaration_of(*aggregate->place.variable));
  Variable* scalar = aggregate ? nullptr : settle_result(function, returns.exits);
  ExprPtr call = finish({.kind = Expr::Kind::call,
                         .type = scalar != nullptr ? scalar->type.scalar : Type::raw,
                         .span = span,
                         .place = {.variable = scalar},
                         .body = body,
                         .arguments = std::move(steps),
                         .arrays = std::move(arrays),
                         .function = &function,
                         .is_inline = function.is_inline});
  if (!aggregate) return call;
  aggregate->call = call;
  return *aggregate;
}

/// Where an array is wanted, `&` before it says nothing, and `&a[2]` is `a` from there on.
Meaning CallExpander::argument_for(const ast::Declarator& parameter, const ast::Expr& argument) {
  const bool addressed = argument.kind == AstExpr::unary && argument.text == "&";
  if (!addressed || parameter.dimensions.empty()) return places_.resolve(argument);
  const ast::Expr& named = *argument.operands[0];
  return named.kind == AstExpr::index ? places_.counted_from(named) : places_.resolve(named);
}

/// What the parameter stands for in this call. Adds the statements that copy the argument.
Meaning CallExpander::pass(const ast::Function& function, const ast::Declaration& parameter,
                           const Meaning& argument, bool rests_on_call, const Span& span,
                           Statements& out) {
  const ast::Declarator& declarator = parameter.declarators[0];
  if (parameter.is_channel()) {
    const auto* given = std::get_if<Channel>(&argument);
    if (given == nullptr) refuse_argument(declarator, span, "a socket, FIFO, iterator or stream");
    Channel channel = *given;
    if (!channel.type) channel.type = types_.optional_scalar(parameter.type);
    return channel;
  }
  const bool read_only = parameter.role == Role::constant;
  const auto* object = std::get_if<Object>(&argument);
  const DataType type =
      declarator.dimensions.empty() ? types_.declared_type(parameter, declarator) : DataType{};
  if (!declarator.dimensions.empty() || !type.shape.empty()) {
    if (object == nullptr) refuse_argument(declarator, span, "an array");
    Object array = pass_array(parameter, *object, span);
    builder_.pin(array, out);
    array.read_only |= read_only;
    return array;
  }
  if (!type.is_scalar()) {
    if (!is_a(argument, type))
      refuse_argument(declarator, span, fmt::format("a `{}`", to_string(type)));
    Object copy = builder_.new_object(declarator.name, span, type);
    out.push_back(declaration_of(*copy.place.variable));
    builder_.copy(copy, argument, span, out);
    copy.read_only = read_only;
    return copy;
  }
  if (is_float(type.scalar) && span.text().starts_with('&'))
    refuse_argument(declarator, span, "a value, not an address; scalars are copied");
  const ExprPtr given = builder_.scalar_of(argument, span);
  builder_.warn_if_wrapped(*given, type.scalar);
  const ExprPtr value = convert(given, type.scalar);
  const bool is_plain = object == nullptr && !rests_on_call;
  if (value->is_constant() && is_plain && !function.assigned.contains(declarator.name))
    return cast(value, type.scalar);
  // Each call has a copy of its own, since another call may stand among the later arguments.
  Object copy = builder_.new_object(declarator.name, declarator.span, type);
  copy.read_only = read_only;
  out.push_back(declaration_of(*copy.place.variable));
  out.push_back(builder_.assign(builder_.scalar_of(copy, span), value, span));
  out.back()->renames = true;
  if (!function.assigned.contains(declarator.name))
    constants_.define(*copy.place.variable, {out.back()});
  return copy;
}

/// As in C, the parameter's first dimension says nothing: the argument gives the number of rows.
Object CallExpander::pass_array(const ast::Declaration& parameter, Object argument,
                                const Span& span) {
  ast::Declarator inner = parameter.declarators[0];
  const bool aliased = inner.dimensions.empty();
  if (!aliased) inner.dimensions.erase(inner.dimensions.begin());
  // One struct is an array of one.
  if (argument.type.record != nullptr && argument.type.shape.empty()) argument.type.shape = {1};
  const DataType& given = argument.type;
  // Empty inner dimensions are the argument's.
  if (given.shape.size() == inner.dimensions.size() + 1) {
    for (std::size_t i = 0; i < inner.dimensions.size(); ++i) {
      if (inner.dimensions[i]) continue;
      inner.dimensions[i] =
          std::make_shared<ast::Expr>(ast::Expr{.span = span, .integer = given.shape[i + 1]});
    }
  }
  DataType row = types_.declared_type(parameter, inner);
  if (aliased) row = row.row();
  const bool same_rank = given.shape.size() == row.shape.size() + 1;
  const bool same_elements = !given.shape.empty() && given.has_elements_of(row);
  const bool regroups =
      row.words() != 0 && (!argument.first || given.row().words() % row.words() == 0);
  if (!same_elements || !(same_rank ? given.row() == row : regroups)) {
    refuse_argument(
        inner, span,
        fmt::format("an array of `{}`, but this is a `{}`", to_string(row), to_string(given)),
        same_elements ? Code{"bad-size"} : Code{"type-mismatch"});
  }
  return same_rank ? argument : with_rows(std::move(argument), row);
}

/// Converts each `return` to the function's type. Null if the function gives no value.
Variable* CallExpander::settle_result(const ast::Function& function, const Statements& returns) {
  ExprPtr widest;
  for (const StmtPtr& exit : returns) {
    const ExprPtr& value = exit->value;
    if (!value) continue;
    const bool differs =
        widest && (widest->untyped || value->untyped || widest->type != value->type);
    widest = differs && !(widest->untyped && value->untyped)
                 ? convert(value, common_type(*widest, *value))
                 : value;
  }
  if (!function.result.given() && !widest) return nullptr;
  const Type type = function.result.given()
                        ? types_.scalar_type(function.result.name, function.result.span)
                        : settle(widest)->type;
  Variable& result = builder_.new_variable(function.name, function.span, {type});
  for (const StmtPtr& exit : returns) {
    if (!exit->value)
      fail(Code{"bad-return"}, exit->span, "`{}` must return a value", function.name);
    builder_.warn_if_wrapped(*exit->value, type);
    exit->value = convert(exit->value, type);
    exit->target = load(result, exit->span);
    result.holds_address |= comes_from_base(*exit->value);
  }
  return &result;
}

/// An argument of which nothing is known but its type.
Meaning CallExpander::stand_in(const ast::Declaration& parameter) {
  ast::Declarator declarator = parameter.declarators[0];
  if (parameter.role == Role::iterator || parameter.role == Role::stream)
    return descriptors_.stand_in(parameter);
  if (parameter.is_channel())
    return Channel{{Operand::Kind::socket}, types_.optional_scalar(parameter.type)};
  // Two elements of any type have room for a FIFO.
  const auto any_size =
      std::make_shared<ast::Expr>(ast::Expr{.span = declarator.span, .integer = 2});
  for (std::size_t i = 0; i < declarator.dimensions.size(); ++i) {
    if (i == 0 || !declarator.dimensions[i]) declarator.dimensions[i] = any_size;
  }
  Object object = builder_.new_object(declarator.name, declarator.span,
                                      types_.declared_type(parameter, declarator));
  object.read_only = parameter.role == Role::constant;
  return object;
}

}  // namespace weft::tungsten
