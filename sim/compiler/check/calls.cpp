// Calls: the built-in functions, and the expansion of a user's.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.hpp"
#include "compiler/check/values.hpp"

namespace weft::compiler {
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
                                  const std::string& wanted) {
  throw Error(error(Code{"type-mismatch"}, span,
                    fmt::format("parameter `{}` needs {}", parameter.name, wanted))
                  .with_note("it is declared here", parameter.span));
}

}  // namespace

ExprPtr Checker::call(const ast::Expr& expression) {
  const Meaning* callee = find(Space::function, expression.text);
  return callee != nullptr ? expand(std::get<Callable>(*callee), expression)
                           : call_builtin(expression);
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
    return bitcast(value_of(*arguments[1]), type);
  }
  if (const std::optional<Type> type = ast::builtin_type(name)) {
    require_arguments(expression, 1);
    return cast(value_of(*arguments[0]), *type);
  }
  if (name == "control")
    fail(Code{"bad-call"}, span, "`control` can only be sent, as in `s[] <- control(advance);`");
  if (name == "print" || name == "assert")
    fail(Code{"type-mismatch"}, span, fmt::format("`{}` returns no value", name));
  unknown(Space::function, name, span);
}

/// Adds the call to `out`, and gives the place where it leaves its struct or array.
Checker::Object Checker::call_for_aggregate(const ast::Expr& call, const DataType& type,
                                            Statements& out) {
  const Callable callee = std::get<Callable>(*find(Space::function, call.text));
  if (const ast::TypeName& declared = callee.function->result; declared.given()) {
    const Within within(*this, callee.scope);
    if (const DataType given = base_type(declared); given != type) {
      fail(Code{"type-mismatch"}, call.span,
           fmt::format("a `{}` is needed here, but `{}` returns a `{}`", to_string(type), call.text,
                       to_string(given)));
    }
  }
  Object result{{.variable = &new_variable(call.text, call.span, type)}, type};
  out.push_back(
      make({.kind = Stmt::Kind::declare, .span = call.span, .variable = result.place.variable}));
  out.push_back(make(
      {.kind = Stmt::Kind::evaluate, .span = call.span, .value = expand(callee, call, &result)}));
  return result;
}

ExprPtr Checker::expand(const Callable& callee, const ast::Expr& call, const Object* result) {
  const ast::Function& function = *callee.function;
  require_arguments(call, function.parameters.size());
  if (std::ranges::find(calls_, &function) != calls_.end()) {
    fail(Code{"recursion"}, call.span,
         fmt::format("`{}` is called from within itself; functions cannot recurse", function.name));
  }
  called_.insert(&function);
  std::vector<Meaning> arguments;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const bool is_array = !function.parameters[i].declarators[0].dimensions.empty();
    arguments.push_back(is_array ? object_of(*call.operands[i]) : resolve(*call.operands[i]));
  }

  const Within within(*this, new_scope(callee.scope));
  Statements steps;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ast::Declaration& parameter = function.parameters[i];
    bind(Space::value, parameter.declarators[0].name, parameter.declarators[0].span,
         pass(function, parameter, arguments[i], call.operands[i]->span, steps));
  }
  if (result == nullptr && function.result.given() && !base_type(function.result).is_scalar()) {
    fail(Code{"type-mismatch"}, call.span,
         fmt::format("`{}` returns no scalar, so assign its result to a variable first",
                     function.name));
  }
  Statements returns;
  const Exits outer = std::exchange(exits_, {.returns = &returns, .result = result});
  calls_.push_back(&function);
  const StmtPtr body = check_scoped(*function.body);
  calls_.pop_back();
  exits_ = outer;

  if (result != nullptr && returns.empty())
    fail(Code{"type-mismatch"}, call.span, fmt::format("`{}` returns no value", function.name));
  Variable* scalar = result == nullptr ? settle_result(function, returns) : nullptr;
  return finish({.kind = Expr::Kind::call,
                 .type = scalar != nullptr ? scalar->type.scalar : Type::raw,
                 .span = call.span,
                 .place = {.variable = scalar},
                 .body = body,
                 .arguments = std::move(steps),
                 .function = &function,
                 .is_inline = function.is_inline});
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
    pin(array.place, out);
    array.read_only |= read_only;
    return array;
  }
  ExprPtr value;
  if (type.is_scalar()) {
    value = convert(value_of(argument, span), type.scalar);
    if (value->is_constant() && !function.assigned.contains(declarator.name))
      return cast(value, type.scalar);
  } else if (object == nullptr || object->type != type) {
    refuse_argument(declarator, span, fmt::format("a `{}`", to_string(type)));
  }
  // Each call has a copy of its own, since another call may stand among the later arguments.
  Object copy{{.variable = &new_variable(declarator.name, declarator.span, type)}, type, read_only};
  out.push_back(make({.kind = Stmt::Kind::declare, .span = span, .variable = copy.place.variable}));
  if (value) {
    out.push_back(assign(load(*copy.place.variable, span), value, span));
    out.back()->renames = function.is_inline;
  } else {
    Object source = *object;
    pin(source.place, out);
    out.push_back(copy_words(copy, &source, span));
  }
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
  if (given.shape.empty() || given.record != row.record || given.scalar != row.scalar ||
      (same_rank ? given.row() != row : row.words() == 0)) {
    refuse_argument(
        inner, span,
        fmt::format("an array of `{}`, but this is a `{}`", to_string(row), to_string(given)));
  }
  if (!same_rank) {
    row.shape.insert(row.shape.begin(), given.words() / row.words());
    argument.type = row;
  }
  return argument;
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
  if (!widest)
    fail(Code{"bad-return"}, function.span,
         fmt::format("`{}` has a result type, but never returns a value", function.name));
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

}  // namespace weft::compiler
