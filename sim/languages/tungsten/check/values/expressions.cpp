#include "languages/tungsten/check/values/expressions.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/tree/unwrapped.hpp"

namespace weft::tungsten {
namespace {

constexpr auto builtin_operators = std::to_array<std::pair<std::string_view, Op>>({
    {"min", Op::minimum},
    {"max", Op::maximum},
    {"abs", Op::absolute},
    {"floor", Op::floor},
    {"sqrt", Op::square_root},
    {"sin", Op::sine},
    {"cos", Op::cosine},
    {"exp", Op::exponential},
    {"log", Op::logarithm},
    {"log2", Op::logarithm2},
});

std::optional<Op> builtin_operator(const std::string& name) {
  for (const auto& [spelling, op] : builtin_operators) {
    if (spelling == name) return op;
  }
  return std::nullopt;
}

ExprPtr prefixed(const std::string& sign, const ExprPtr& operand, const Span& span) {
  if (sign == "+") return operand;
  if (sign != "!") return unary(sign == "-" ? Op::negate : Op::complement, operand, span);
  return binary(Op::equal, operand->untyped ? as_condition(operand) : operand, bare_number(0, span),
                span);
}

}  // namespace

std::vector<std::string> builtin_function_names() {
  std::vector<std::string> names;
  names.reserve(builtin_operators.size());
  for (const auto& [name, op] : builtin_operators) names.emplace_back(name);
  names.insert(names.end(), {"bitcast", "print", "assert"});
  return names;
}

ExprPtr ExpressionChecker::value_of(const ast::Expr& expression) {
  const Span& span = expression.span;
  const AstExpr form = expression.kind;
  if (form == AstExpr::name || form == AstExpr::member || form == AstExpr::index ||
      form == AstExpr::call)
    return builder_.scalar_of(places_.resolve(expression), span);
  const Nesting nesting = builder_.descend(span);
  const std::vector<ast::ExprPtr>& operands = expression.operands;
  switch (form) {
    case AstExpr::integer: return bare_number(expression.integer, span);
    case AstExpr::real: return float_constant(expression.real, span);
    case AstExpr::unary:
      if (expression.text == "&") return address_of(places_.object_of(expression), span);
      [[fallthrough]];
    case AstExpr::binary:
    case AstExpr::conditional: return operator_value(expression);
    case AstExpr::cast: return cast_value(*operands[0], types_.scalar_type(expression.text, span));
    case AstExpr::channel: return read(places_.channel_of(*operands[0]), span);
    case AstExpr::braces: return wavelet_value(expression);
    case AstExpr::assign:
    case AstExpr::post_step: return assignment_value(expression);
    case AstExpr::sum: return sums_.sum_value(expression);
    default: fail(Code{"type-mismatch"}, span, "a number is needed here");
  }
}

ExprPtr ExpressionChecker::unwrapped_value(const ast::Expr& expression) {
  if (!takes_true_values(expression)) return value_of(expression);
  const Nesting nesting = builder_.descend(expression.span);
  std::vector<ExprPtr> operands;
  for (const ast::ExprPtr& operand : expression.operands)
    operands.push_back(unwrapped_value(*operand));
  return without_wrapping([&](const auto& values) { return combine(expression, values); },
                          operands);
}

ExprPtr ExpressionChecker::index_value(const ast::Expr& expression) {
  if (!takes_true_values(expression)) return value_of(expression);
  const Nesting nesting = builder_.descend(expression.span);
  std::vector<ExprPtr> operands;
  for (const ast::ExprPtr& operand : expression.operands) operands.push_back(index_value(*operand));
  const Operator build = [&](const auto& values) { return combine(expression, values); };
  const bool any_wrapped =
      std::ranges::any_of(operands, [](const ExprPtr& operand) { return has_wrapped(*operand); });
  return any_wrapped ? without_wrapping(build, operands) : build(operands);
}

/// `~` and `bitcast` work on the bits that are held, and a cast on a read picks its type.
bool ExpressionChecker::takes_true_values(const ast::Expr& expression) {
  const std::string& text = expression.text;
  const std::vector<ast::ExprPtr>& operands = expression.operands;
  const bool casts_value = operands.size() == 1 && operands[0]->kind != AstExpr::channel;
  switch (expression.kind) {
    case AstExpr::unary: return text != "&" && text != "~";
    case AstExpr::binary:
    case AstExpr::conditional: return true;
    case AstExpr::cast: return casts_value;
    case AstExpr::call:
      if (scopes_.find(Space::function, text) != nullptr) return false;
      if (const std::optional<Op> op = builtin_operator(text))
        return std::ssize(operands) == source_count(*op);
      return casts_value && ast::builtin_type(text);
    default: return false;
  }
}

std::int64_t ExpressionChecker::constant_integer(const ast::Expr& expression) {
  return *as_whole_number(constants_.fold(unwrapped_value(expression), expression.span))->exact;
}

ExprPtr ExpressionChecker::call_builtin(const ast::Expr& expression) {
  const std::string& name = expression.text;
  const std::vector<ast::ExprPtr>& arguments = expression.operands;
  const Span& span = expression.span;
  if (const std::optional<Op> op = builtin_operator(name)) {
    require_arguments(expression, source_count(*op));
    return operator_value(expression);
  }
  if (name == "bitcast") {
    require_arguments(expression, 2);
    if (arguments[0]->kind != AstExpr::name)
      fail(Code{"bad-call"}, arguments[0]->span, "`bitcast` takes a type first");
    const Type type = types_.scalar_type(arguments[0]->text, arguments[0]->span);
    return bitcast(cast_operand(*arguments[1], type), type);
  }
  if (const std::optional<Type> type = ast::builtin_type(name)) {
    require_arguments(expression, 1);
    return cast_value(*arguments[0], *type);
  }
  if (name == "control")
    fail(Code{"bad-call"}, span, "`control` can only be sent, as in `s[] <- control(advance);`");
  if (name == "print" || name == "assert")
    fail(Code{"type-mismatch"}, span, "`{}` returns no value", name);
  scopes_.unknown(Space::function, name, span);
}

/// The operand of a cast to `type`. If it reads a socket or an untyped stream, the cast picks how
/// the bits are read.
ExprPtr ExpressionChecker::cast_operand(const ast::Expr& operand, Type type) {
  if (operand.kind != AstExpr::channel) return value_of(operand);
  Channel channel = places_.channel_of(*operand.operands[0]);
  if (channel.operand.kind == Operand::Kind::socket || !channel.type) channel.type = type;
  return read(channel, operand.span);
}

ExprPtr ExpressionChecker::cast_value(const ast::Expr& operand, Type type) {
  const ExprPtr value = cast_operand(operand, type);
  builder_.warn_if_wrapped(*value, type);
  return cast(value, type);
}

ExprPtr ExpressionChecker::operator_value(const ast::Expr& expression) {
  std::vector<ExprPtr> operands;
  for (const ast::ExprPtr& operand : expression.operands) operands.push_back(value_of(*operand));
  ExprPtr result = combine(expression, operands);
  // The last two operands meet in one type. That of `sqrt` becomes a float.
  const auto meeting = std::span(operands).last(std::min<std::size_t>(operands.size(), 2));
  const Type type =
      is_float(result->type) ? result->type : common_type(*meeting.front(), *meeting.back());
  for (const ExprPtr& operand : meeting) builder_.warn_if_wrapped(*operand, type);
  return result;
}

/// What an operator, a cast or a built-in function makes of its operands.
ExprPtr ExpressionChecker::combine(const ast::Expr& expression,
                                   const std::vector<ExprPtr>& operands) {
  const std::string& text = expression.text;
  const Span& span = expression.span;
  if (expression.kind == AstExpr::unary) return prefixed(text, operands[0], span);
  if (expression.kind == AstExpr::binary) return binary_value(text, operands[0], operands[1], span);
  if (expression.kind == AstExpr::conditional)
    return select(operands[0], operands[1], operands[2], span);
  const std::optional<Op> op =
      expression.kind == AstExpr::call ? builtin_operator(text) : std::nullopt;
  if (!op) return cast(operands[0], types_.scalar_type(text, span));
  return operands.size() == 1 ? unary(*op, operands[0], span)
                              : binary(*op, operands[0], operands[1], span);
}

ExprPtr ExpressionChecker::binary_value(const std::string& sign, ExprPtr left, ExprPtr right,
                                        const Span& span) {
  ExprPtr plain = apply(sign, left, right, span);
  if (sign != "==" && sign != "!=") return plain;
  if (left->is_constant()) std::swap(left, right);
  const bool read_against_bare_number = left->untyped && left->kind == Expr::Kind::channel &&
                                        right->untyped && right->exact.value_or(0) != 0;
  if (!read_against_bare_number) return plain;

  // Nothing says whether `s[] == 1` means an integer or a float, so it is true of either.
  Statements steps;
  const ExprPtr bits = builder_.keep(cast(left, Type::u32), steps);
  const ExprPtr as_integer = apply(sign, bits, right, span);
  const ExprPtr as_real = apply(sign, bitcast(bits, Type::f32), right, span);
  return builder_.value_after(std::move(steps),
                              apply(sign == "==" ? "||" : "&&", as_integer, as_real, span), span);
}

/// `{low, high}`
ExprPtr ExpressionChecker::wavelet_value(const ast::Expr& braces) {
  const Span& span = braces.span;
  std::array halves{integer_constant(Type::u32, 0, span), integer_constant(Type::u32, 0, span)};
  std::size_t next = 0;
  for (const ast::ExprPtr& item : braces.operands) {
    const bool named = item->kind == AstExpr::designated;
    if (named) next = item->text == "low" ? 0 : item->text == "high" ? 1 : halves.size();
    if (next >= halves.size())
      fail(Code{"bad-initializer"}, item->span, "a wavelet has two halves, `{low, high}`");
    halves[next++] =
        cast(convert(value_of(named ? *item->operands[0] : *item), Type::u16), Type::u32);
  }
  const ExprPtr high = binary(Op::shift_left, halves[1], bare_number(16, span), span);
  return convert(binary(Op::add, halves[0], high, span), Type::raw);
}

/// An assignment, `++` or `--` within an expression.
ExprPtr ExpressionChecker::assignment_value(const ast::Expr& expression) {
  const Span& span = expression.span;
  Statements steps;
  Meaning meaning = places_.resolve_target(*expression.operands[0]);
  auto* object = std::get_if<Object>(&meaning);
  if (object == nullptr)
    fail(Code{"not-assignable"}, span, "only a variable can be assigned within an expression");
  builder_.pin(*object, steps);
  const ExprPtr target = builder_.target_of(meaning, expression.operands[0]->span);
  const bool gives_old = expression.kind == AstExpr::post_step;
  const ExprPtr result = gives_old ? builder_.keep(target, steps) : target;
  const ExprPtr value = gives_old ? bare_number(1, span) : value_of(*expression.operands[1]);
  steps.push_back(builder_.update(target, expression.text, value, span));
  return builder_.value_after(std::move(steps), result, span);
}

}  // namespace weft::tungsten
