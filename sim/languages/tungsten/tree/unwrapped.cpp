#include "languages/tungsten/tree/unwrapped.hpp"

#include <algorithm>

#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {
namespace {

bool is_narrow(const ExprPtr& value) { return !value->untyped && words_of(value->type) == 1; }
bool is_untyped_read(const ExprPtr& value) { return value->untyped && value->has_channel; }
bool is_known_integer(const ExprPtr& value) { return value->exact.has_value(); }

bool exceeds_32_bits(const ExprPtr& value) {
  return is_narrow(value) && !fits(value->exact.value_or(0), Type::i32);
}

ExprPtr recast_node(const ExprPtr& value, Type type, bool nominal) {
  return finish({.kind = Expr::Kind::recast,
                 .type = type,
                 .span = value->span,
                 .operands = {value},
                 .nominal = nominal});
}

}  // namespace

bool has_wrapped(const Expr& value) {
  return value.is_constant() && !value.untyped && value.type == Type::i16 &&
         *value.exact != value.held();
}

ExprPtr true_value(const ExprPtr& value) {
  if (!is_narrow(value)) return value;
  if (value->is_constant()) return bare_number(*value->exact, value->span);
  return value->nominal ? value->operands[0] : convert(value, Type::i32);
}

ExprPtr without_wrapping(const Operator& build, const std::vector<ExprPtr>& operands) {
  ExprPtr usual = build(operands);
  // A read takes its width from the other operand, so that must keep its own.
  if (std::ranges::none_of(operands, is_narrow) || std::ranges::any_of(operands, is_untyped_read))
    return usual;

  const bool needs_64_bits = std::ranges::any_of(operands, exceeds_32_bits) &&
                             std::ranges::all_of(operands, is_known_integer);
  std::vector<ExprPtr> widened;
  for (const ExprPtr& operand : operands) {
    ExprPtr wide = true_value(operand);
    if (needs_64_bits && !wide->untyped) wide = bare_number(wide->held(), wide->span);
    // As anywhere, a product and a sum of different types are no multiply-add.
    if (operand->nominal && operand->type != usual->type)
      wide = recast_node(wide, Type::i32, false);
    widened.push_back(std::move(wide));
  }
  ExprPtr result = build(widened);
  if (usual->untyped || is_narrow(result)) return result;
  if (!is_narrow(usual)) return convert(result, usual->type);
  result = as_whole_number(result);
  return result->is_constant() ? integer_constant(usual->type, *result->exact, result->span)
                               : recast_node(convert(result, Type::i32), usual->type, true);
}

}  // namespace weft::tungsten
