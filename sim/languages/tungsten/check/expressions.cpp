// The value of an expression.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {
namespace {

using Form = ast::Expr::Kind;

struct Sign {
  std::string_view text;
  Op op;
};
constexpr std::array<Sign, 18> signs{{{"+", Op::add},
                                      {"-", Op::subtract},
                                      {"*", Op::multiply},
                                      {"/", Op::divide},
                                      {"%", Op::remainder},
                                      {"&", Op::bit_and},
                                      {"|", Op::bit_or},
                                      {"^", Op::bit_xor},
                                      {"<<", Op::shift_left},
                                      {">>", Op::shift_right},
                                      {"&&", Op::logical_and},
                                      {"||", Op::logical_or},
                                      {"==", Op::equal},
                                      {"!=", Op::not_equal},
                                      {"<", Op::less},
                                      {"<=", Op::less_equal},
                                      {">", Op::less},
                                      {">=", Op::less_equal}}};

}  // namespace

ExprPtr Checker::value_of(const ast::Expr& expression) {
  const Span& span = expression.span;
  const Form form = expression.kind;
  if (form == Form::name || form == Form::member || form == Form::index || form == Form::call)
    return value_of(resolve(expression), span);
  const Nesting nesting = descend(span);
  const std::vector<ast::ExprPtr>& operands = expression.operands;
  switch (form) {
    case Form::integer: return bare_number(expression.integer, span);
    case Form::real: return float_constant(expression.real, span);
    case Form::unary: return unary_value(expression);
    case Form::binary: return binary_value(expression);
    case Form::conditional: {
      const std::array parts{value_of(*operands[0]), value_of(*operands[1]),
                             value_of(*operands[2])};
      return select(parts[0], parts[1], parts[2], span);
    }
    case Form::cast: return cast_value(*operands[0], scalar_type(expression.text, span));
    case Form::channel: return read(channel_of(*operands[0]), span);
    case Form::braces: return wavelet_value(expression);
    case Form::assign:
    case Form::post_step: return assignment_value(expression);
    case Form::sum: return sum_value(expression);
    default: fail(Code{"type-mismatch"}, span, "a number is needed here");
  }
}

ExprPtr Checker::value_of(const Meaning& meaning, const Span& span) {
  if (const auto* value = std::get_if<ExprPtr>(&meaning)) {
    if ((*value)->kind != Expr::Kind::call || (*value)->place.variable != nullptr) return *value;
    fail(Code{"type-mismatch"}, span, fmt::format("`{}` returns no value", span.text()));
  }
  const auto* object = std::get_if<Object>(&meaning);
  if (object == nullptr) {
    fail(Code{"type-mismatch"}, span,
         fmt::format("`{0}` is a socket or FIFO; write `{0}[]` to use it", span.text()));
  }
  if (!object->type.is_scalar()) {
    fail(Code{"type-mismatch"}, span,
         fmt::format("a scalar is needed here, but `{}` is a whole `{}`", span.text(),
                     to_string(object->type)));
  }
  if (!object->call) return load(object->place, object->type.scalar, span);
  Statements steps;
  Object returned = *object;
  pin(returned, steps);
  return value_after(std::move(steps), value_of(returned, span), span);
}

/// Runs the steps, and then works out the value.
ExprPtr Checker::value_after(Statements steps, const ExprPtr& value, const Span& span) {
  Variable& result = new_variable("", span, {value->type});
  steps.push_back(assign(load(result, span), value, span));
  steps.back()->renames = true;
  return finish({.kind = Expr::Kind::call,
                 .type = value->type,
                 .span = span,
                 .place = {.variable = &result},
                 .body = block_of(std::move(steps), span)});
}

/// The operand of a cast to `type`. If it is a socket's read, the cast picks how the bits are read.
ExprPtr Checker::cast_operand(const ast::Expr& operand, Type type) {
  if (operand.kind != Form::channel) return value_of(operand);
  Channel channel = channel_of(*operand.operands[0]);
  if (channel.operand.kind == Operand::Kind::socket) channel.type = type;
  return read(channel, operand.span);
}

ExprPtr Checker::cast_value(const ast::Expr& operand, Type type) {
  const ExprPtr value = cast_operand(operand, type);
  warn_if_wrapped(*value, type);
  return cast(value, type);
}

ExprPtr Checker::unary_value(const ast::Expr& expression) {
  const Span& span = expression.span;
  if (expression.text == "&") return address_of(object_of(expression), span);
  ExprPtr operand = value_of(*expression.operands[0]);
  if (expression.text == "+") return operand;
  if (expression.text != "!")
    return unary(expression.text == "-" ? Op::negate : Op::complement, operand, span);
  return binary(Op::equal, operand->loose ? as_condition(operand) : operand, bare_number(0, span),
                span);
}

ExprPtr Checker::binary_value(const ast::Expr& expression) {
  const std::string& sign = expression.text;
  const Span& span = expression.span;
  ExprPtr left = value_of(*expression.operands[0]);
  ExprPtr right = value_of(*expression.operands[1]);
  ExprPtr plain = apply(sign, left, right, span);
  // Arithmetic on integer constants keeps the true value too, so it is not yet lost.
  if (!plain->exact) {
    for (const ExprPtr& operand : {left, right})
      warn_if_wrapped(*operand, common_type(*left, *right));
  }
  if (sign != "==" && sign != "!=") return plain;
  if (left->is_constant()) std::swap(left, right);
  const bool read_against_bare_number = left->loose && left->kind == Expr::Kind::channel &&
                                        right->loose && right->exact.value_or(0) != 0;
  if (!read_against_bare_number) return plain;

  // Nothing says whether `s[] == 1` means an integer or a float, so it is true of either.
  Statements steps;
  const ExprPtr bits = keep(cast(left, Type::u32), steps);
  const ExprPtr as_integer = apply(sign, bits, right, span);
  const ExprPtr as_real = apply(sign, bitcast(bits, Type::f32), right, span);
  return value_after(std::move(steps), apply(sign == "==" ? "||" : "&&", as_integer, as_real, span),
                     span);
}

ExprPtr Checker::apply(const std::string& sign, const ExprPtr& left, const ExprPtr& right,
                       const Span& span) {
  const Op op = std::ranges::find(signs, sign, &Sign::text)->op;
  if (sign != ">" && sign != ">=") return binary(op, left, right, span);
  Expr reversed = *binary(op, right, left, span);
  reversed.reversed = true;
  return finish(std::move(reversed));
}

ExprPtr Checker::read(const Channel& channel, const Span& span) {
  const Type type = channel.type.value_or(Type::raw);
  return finish({.kind = Expr::Kind::channel,
                 .type = type,
                 .span = span,
                 .channel = {channel.operand.kind, type, channel.operand.value},
                 .loose = !channel.type});
}

/// `1.0 / (NX * NY)` is right in every small test, and silently wrong once the product passes
/// 32,767.
void Checker::warn_if_wrapped(const Expr& value, Type used_as) {
  if (!value.is_constant() || value.loose || value.type != Type::i16 || words_of(used_as) == 1 ||
      fits(*value.exact, Type::i16)) {
    return;
  }
  tree_.remarks.push_back(
      warning(Code{"constant-wraps"}, value.span,
              fmt::format("{} does not fit an `xp`, so this is {}", *value.exact,
                          as_integer(Type::i16, value.bits)))
          .with_note("operands are not promoted; widen one first, as in `(i32)A * B`"));
}

/// `{low, high}`
ExprPtr Checker::wavelet_value(const ast::Expr& braces) {
  const Span& span = braces.span;
  std::array halves{integer_constant(Type::u32, 0, span), integer_constant(Type::u32, 0, span)};
  std::size_t next = 0;
  for (const ast::ExprPtr& item : braces.operands) {
    const bool named = item->kind == Form::designated;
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
ExprPtr Checker::assignment_value(const ast::Expr& expression) {
  const Span& span = expression.span;
  Statements steps;
  Meaning meaning = resolve_target(*expression.operands[0]);
  auto* object = std::get_if<Object>(&meaning);
  if (object == nullptr)
    fail(Code{"not-assignable"}, span, "only a variable can be assigned within an expression");
  pin(*object, steps);
  const ExprPtr target = target_of(meaning, expression.operands[0]->span);
  const bool gives_old = expression.kind == Form::post_step;
  const ExprPtr result = gives_old ? keep(target, steps) : target;
  const ExprPtr value = gives_old ? bare_number(1, span) : value_of(*expression.operands[1]);
  steps.push_back(update(target, expression.text, value, span));
  return value_after(std::move(steps), result, span);
}

}  // namespace weft::tungsten
