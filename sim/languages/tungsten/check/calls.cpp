// Calls: the built-in functions, and the expansion of a user's.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {
namespace {

using Form = ast::Expr::Kind;
using Role = ast::Declaration::Role;

void require_arguments(const ast::Expr& call, std::size_t count) {
  if (call.operands.size() == count) return;
  fail(Code{"bad-call"}, call.span,
       fmt::format("`{}` takes {} argument{}, but is given {}", call.text, count,
                   count == 1 ? "" : "s", call.operands.size()));
}

[[noreturn]] void refuse_argument(const ast::Declarator& parameter, const Span& span,
                                  const std::string& wanted, Code code = Code{"type-mismatch"}) {
  throw Error(error(code, span, fmt::format("parameter `{}` needs {}", parameter.name, wanted))
                  .with_note("it is declared here", parameter.span));
}

}  // namespace

/// A value, or the object in which a function leaves its struct or array.
Checker::Meaning Checker::call(const ast::Expr& expression) {
  const Meaning* found = find(Space::function, expression.text);
  if (found == nullptr) return call_builtin(expression);
  const Callable callee = std::get<Callable>(*found);
  const ast::Function& function = *callee.function;
  require_arguments(expression, function.parameters.size());
  std::vector<Meaning> arguments;
  for (std::size_t i = 0; i < expression.operands.size(); ++i)
    arguments.push_back(
        argument_for(function.parameters[i].declarators[0], *expression.operands[i]));

  const Within within(*this, new_scope(callee.scope));
  Statements steps;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ast::Declaration& parameter = function.parameters[i];
    bind(Space::value, parameter.declarators[0].name, parameter.declarators[0].span,
         pass(function, parameter, arguments[i], expression.operands[i]->span, steps));
  }
  return expand(function, std::move(steps), expression.span);
}

ExprPtr Checker::call_builtin(const ast::Expr& expression) {
  const std::string& name = expression.text;
  const std::vector<ast::ExprPtr>& arguments = expression.operands;
  const Span& span = expression.span;
  if (name == "min" || name == "max") {
    require_arguments(expression, 2);
    const ExprPtr left = value_of(*arguments[0]);
    return binary(name == "min" ? Op::minimum : Op::maximum, left, value_of(*arguments[1]), span);
  }
  if (name == "abs" || name == "sqrt") {
    require_arguments(expression, 1);
    return unary(name == "abs" ? Op::absolute : Op::square_root, value_of(*arguments[0]), span);
  }
  if (name == "bitcast") {
    require_arguments(expression, 2);
    if (arguments[0]->kind != Form::name)
      fail(Code{"bad-call"}, arguments[0]->span, "`bitcast` takes a type first");
    const Type type = scalar_type(arguments[0]->text, arguments[0]->span);
    return bitcast(cast_operand(*arguments[1], type), type);
  }
  if (const std::optional<Type> type = ast::builtin_type(name)) {
    require_arguments(expression, 1);
    return cast_value(*arguments[0], *type);
  }
  if (name == "control")
    fail(Code{"bad-call"}, span, "`control` can only be sent, as in `s[] <- control(advance);`");
  if (name == "print" || name == "assert")
    fail(Code{"type-mismatch"}, span, fmt::format("`{}` returns no value", name));
  unknown(Space::function, name, span);
}

/// Checks the body in the current scope, which holds the parameters. `steps` fill them.
Checker::Meaning Checker::expand(const ast::Function& function, Statements steps,
                                 const Span& span) {
  if (std::ranges::find(calls_, &function) != calls_.end()) {
    fail(Code{"recursion"}, span,
         fmt::format("`{}` is called from within itself; functions cannot recurse", function.name));
  }
  used_.insert(&function);
  Returns returns{&function};
  const Exits outer = std::exchange(exits_, {.returns = &returns});
  calls_.push_back(&function);
  // The argument overrules a parameter's first dimension, but that must still make sense.
  for (const ast::Declaration& parameter : function.parameters) {
    const std::vector<ast::ExprPtr>& sizes = parameter.declarators[0].dimensions;
    if (!sizes.empty() && sizes[0]) as_whole_number(value_of(*sizes[0]));
  }
  if (function.result.given()) {
    if (const DataType type = base_type(function.result); !type.is_scalar())
      returns.aggregate = new_object(function.name, span, type);
  }
  const StmtPtr body = check_scoped(*function.body);
  calls_.pop_back();
  exits_ = outer;

  if (function.result.given() && returns.exits.empty()) {
    fail(Code{"bad-return"}, function.span,
         fmt::format("`{}` has a result type, but never returns a value", function.name));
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
                         .function = &function,
                         .is_inline = function.is_inline});
  if (!aggregate) return call;
  aggregate->call = call;
  return *aggregate;
}

/// Where an array is wanted, `&` before it says nothing, and `&a[2]` is `a` from there on.
Checker::Meaning Checker::argument_for(const ast::Declarator& parameter,
                                       const ast::Expr& argument) {
  const bool addressed = argument.kind == Form::unary && argument.text == "&";
  if (!addressed || parameter.dimensions.empty()) return resolve(argument);
  const ast::Expr& named = *argument.operands[0];
  return named.kind == Form::index ? counted_from(named) : resolve(named);
}

/// What the parameter stands for in this call. Adds the statements that copy the argument.
Checker::Meaning Checker::pass(const ast::Function& function, const ast::Declaration& parameter,
                               const Meaning& argument, const Span& span, Statements& out) {
  const ast::Declarator& declarator = parameter.declarators[0];
  if (parameter.role == Role::socket || parameter.role == Role::fifo) {
    const auto* given = std::get_if<Channel>(&argument);
    if (given == nullptr) refuse_argument(declarator, span, "a socket or FIFO");
    Channel channel = *given;
    if (!channel.type && parameter.type.given())
      channel.type = scalar_type(parameter.type.name, parameter.type.span);
    return channel;
  }
  const bool read_only = parameter.role == Role::constant;
  const auto* object = std::get_if<Object>(&argument);
  const DataType type =
      declarator.dimensions.empty() ? declared_type(parameter, declarator) : DataType{};
  if (!declarator.dimensions.empty() || !type.shape.empty()) {
    if (object == nullptr) refuse_argument(declarator, span, "an array");
    Object array = pass_array(parameter, *object, span);
    pin(array, out);
    array.read_only |= read_only;
    return array;
  }
  if (!type.is_scalar()) {
    if (object == nullptr || object->type != type)
      refuse_argument(declarator, span, fmt::format("a `{}`", to_string(type)));
    Object copy = copy_of(*object, declarator.name, span, out);
    copy.read_only = read_only;
    return copy;
  }
  if (is_float(type.scalar) && span.text().starts_with('&'))
    refuse_argument(declarator, span, "a value, not an address; scalars are copied");
  const ExprPtr value = convert(value_of(argument, span), type.scalar);
  if (value->is_constant() && !function.assigned.contains(declarator.name))
    return cast(value, type.scalar);
  // Each call has a copy of its own, since another call may stand among the later arguments.
  Object copy = new_object(declarator.name, declarator.span, type);
  copy.read_only = read_only;
  out.push_back(declaration_of(*copy.place.variable));
  out.push_back(assign(value_of(copy, span), value, span));
  out.back()->renames = function.is_inline;
  return copy;
}

/// As in C, the parameter's first dimension says nothing: the argument gives the number of rows.
Checker::Object Checker::pass_array(const ast::Declaration& parameter, Object argument,
                                    const Span& span) {
  ast::Declarator inner = parameter.declarators[0];
  const bool aliased = inner.dimensions.empty();
  if (!aliased) inner.dimensions.erase(inner.dimensions.begin());
  const DataType& given = argument.type;
  // Empty inner dimensions are the argument's.
  if (given.shape.size() == inner.dimensions.size() + 1) {
    for (std::size_t i = 0; i < inner.dimensions.size(); ++i) {
      if (inner.dimensions[i]) continue;
      inner.dimensions[i] =
          std::make_shared<ast::Expr>(ast::Expr{.span = span, .integer = given.shape[i + 1]});
    }
  }
  DataType row = declared_type(parameter, inner);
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

/// Without `->`, the first `return` says whether the result is a struct or an array.
StmtPtr Checker::check_return(const ast::Stmt& statement) {
  Returns& returns = *exits_.returns;
  const Span& span = statement.span;
  const StmtPtr exit = make({.kind = Stmt::Kind::leave_function, .span = span, .renames = true});
  Statements steps;
  if (returns.aggregate) {
    if (!statement.value) fail(Code{"bad-return"}, span, "this must return a value");
    assign_aggregate(*returns.aggregate, *statement.value, steps);
  } else if (statement.value) {
    const Meaning value = resolve(*statement.value);
    const auto* object = std::get_if<Object>(&value);
    if (object != nullptr && !object->type.is_scalar() && returns.exits.empty() &&
        !returns.function->result.given()) {
      returns.aggregate = new_object(returns.function->name, span, object->type);
      copy(*returns.aggregate, value, statement.value->span, steps);
    } else {
      exit->value = value_of(value, statement.value->span);
    }
  }
  returns.exits.push_back(exit);
  steps.push_back(exit);
  return block_of(std::move(steps), span);
}

/// Converts each `return` to the function's type. Null if the function gives no value.
Variable* Checker::settle_result(const ast::Function& function, const Statements& returns) {
  ExprPtr widest;
  for (const StmtPtr& exit : returns) {
    const ExprPtr& value = exit->value;
    if (!value) continue;
    const bool differs = widest && (widest->loose || value->loose || widest->type != value->type);
    widest = differs && !(widest->loose && value->loose)
                 ? convert(value, common_type(*widest, *value))
                 : value;
  }
  if (!function.result.given() && !widest) return nullptr;
  const Type type = function.result.given()
                        ? scalar_type(function.result.name, function.result.span)
                        : settle(widest)->type;
  Variable& result = new_variable(function.name, function.span, {type});
  for (const StmtPtr& exit : returns) {
    if (!exit->value)
      fail(Code{"bad-return"}, exit->span, fmt::format("`{}` must return a value", function.name));
    exit->value = convert(exit->value, type);
    exit->target = load(result, exit->span);
    result.holds_address |= comes_from_base(*exit->value);
  }
  return &result;
}

/// `print(…)` or `assert(condition, …)`. A space parts one argument from the next.
StmtPtr Checker::message(const ast::Expr& call) {
  Stmt statement{.kind = Stmt::Kind::print, .span = call.span};
  std::span<const ast::ExprPtr> arguments(call.operands);
  std::string text;
  if (call.text == "assert") {
    if (arguments.empty()) require_arguments(call, 1);
    statement.kind = Stmt::Kind::assertion;
    statement.value = as_condition(value_of(*arguments[0]));
    if (arguments.size() == 1) text = arguments[0]->span.text();
    arguments = arguments.subspan(1);
  }
  for (const ast::ExprPtr& argument : arguments) {
    if (&argument != &arguments.front() && !text.ends_with(' ')) text += ' ';
    if (argument->kind == Form::string) {
      text += argument->text;
    } else {
      statement.parts.push_back({std::exchange(text, ""), settle(value_of(*argument))});
    }
  }
  if (!text.empty()) statement.parts.push_back({text, nullptr});
  return make(std::move(statement));
}

}  // namespace weft::tungsten
