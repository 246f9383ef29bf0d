#include "languages/csl/evaluate/operators.hpp"

#include <array>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/storage.hpp"
#include "languages/csl/values/numbers.hpp"

namespace weft::csl {
namespace {

/// For a sign, from `add` on.
struct Meaning {
  std::string_view text;
  Op op;
  const char* wide;  ///< The function of the support library, for 64 bits.
};

const Meaning& meaning_of(Sign sign) {
  static constexpr auto meanings = std::to_array<Meaning>({
      {"+", Op::add, "wide_add"},
      {"-", Op::subtract, "wide_subtract"},
      {"*", Op::multiply, "wide_multiply"},
      {"/", Op::divide, "wide_divide"},
      {"%", Op::remainder, "wide_remainder"},
      {"&", Op::bit_and, "wide_and"},
      {"|", Op::bit_or, "wide_or"},
      {"^", Op::bit_xor, "wide_xor"},
      {"<<", Op::shift_left, "wide_shift_left"},
      {">>", Op::shift_right, "wide_shift_right"},
      {"==", Op::equal, "wide_equal"},
      {"!=", Op::not_equal, "wide_not_equal"},
      {"<", Op::less, "wide_less"},
      {"<=", Op::less_equal, "wide_less_equal"},
      {">", Op::less, "wide_less"},
      {">=", Op::less_equal, "wide_less_equal"},
  });
  return meanings[static_cast<int>(sign) - static_cast<int>(Sign::add)];
}

[[noreturn]] void refuse_operands(const Unit& unit, Sign sign, const Value& a, const Value& b) {
  unit.fail(Code{"csl-type"}, "`{}` cannot be used on `{}` and `{}`", meaning_of(sign).text,
            to_string(a.type), to_string(b.type));
}

template <class Number>
bool compare_known(Op op, Number a, Number b) {
  return op == Op::equal ? a == b : op == Op::not_equal ? a != b : op == Op::less ? a < b : a <= b;
}

Int fold_integers(const Unit& unit, Op op, const Type& type, Int a, Int b) {
  constexpr int widest = 126;
  if ((op == Op::divide || op == Op::remainder) && b == 0)
    unit.fail(Code{"csl-comptime"}, "this divides by zero");
  Int result = 0;
  bool overflows = false;
  switch (op) {
    case Op::add: result = a + b; break;
    case Op::subtract: result = a - b; break;
    case Op::multiply: overflows = __builtin_mul_overflow(a, b, &result); break;
    case Op::divide: return a / b;
    case Op::remainder: return a % b;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_right: return a >> std::min<Int>(b, widest);
    default: overflows = __builtin_mul_overflow(a, Int{1} << std::min<Int>(b, widest), &result);
  }
  overflows |= result >= Int{1} << widest || result <= -(Int{1} << widest);
  if (overflows && type.is(Type::Kind::comptime_int))
    unit.fail(Code{"csl-limit"}, "a `comptime_int` may have {} bits", widest);
  return result;
}

Value fold(const Unit& unit, Op op, const Value& a, const Value& b) {
  const Type& type = *a.type;
  if (!type.is_float()) {
    if (weft::is_comparison(op)) return unit.truth(compare_known(op, a.integer(), b.integer()));
    return {&type, wrapped(type, fold_integers(unit, op, type, a.integer(), b.integer()))};
  }
  const double x = a.real();
  const double y = b.real();
  if (weft::is_comparison(op)) return unit.truth(compare_known(op, x, y));
  if (op == Op::divide && y == 0 && type.is(Type::Kind::comptime_float))
    unit.fail(Code{"csl-comptime"}, "this divides by zero");
  return {&type, rounded(type, op == Op::add        ? x + y
                               : op == Op::subtract ? x - y
                               : op == Op::multiply ? x * y
                                                    : x / y)};
}

/// Both are of one type, but for the count of a shift.
Value combine(Unit& unit, Sign sign, const Value& left, const Value& right) {
  const bool swaps = sign == Sign::greater || sign == Sign::greater_equal;
  const Value& a = swaps ? right : left;
  const Value& b = swaps ? left : right;
  const Op op = meaning_of(sign).op;
  const Type* type = a.type;
  if (a.is_known() && b.is_known()) return fold(unit, op, a, b);
  if (type->is_wide() && type->bits != 64)
    unit.fail(Code{"csl-unsupported"}, "`{}` is not supported in the run", type->name);
  if (type->is_wide()) return call_support(unit, meaning_of(sign).wide, {a, b});
  const Operand result =
      unit.code().compute(op, type->held(), {operand_of(unit, a), operand_of(unit, b)});
  if (is_comparison(sign)) return {unit.types.boolean, Computed{result, true}};
  const bool fills_register = type->bits == 16 * words_of(type->held());
  if (fills_register || !type->is_integer()) return {type, Computed{result, true}};
  return cut_to(unit, type, result);
}

Value shift(Unit& unit, Sign sign, const Value& left, const Value& right, const Type* hint) {
  if (!left.type->is_integer() || !right.type->is_integer())
    refuse_operands(unit, sign, left, right);
  if (right.is_known() && right.integer() < 0)
    unit.fail(Code{"csl-type"}, "a shift cannot be by {}", right.integer());
  if (left.is_known() && right.is_known()) return combine(unit, sign, left, right);
  const Type* type = !left.type->is_comptime_only                       ? left.type
                     : hint != nullptr && hint->is(Type::Kind::integer) ? hint
                                                                        : right.type;
  const Value count = right.is_known() ? unit.word(std::min<Int>(right.integer(), 64))
                                       : cast(unit, right, unit.types.u16);
  return combine(unit, sign, coerce(unit, left, type), count);
}

bool allows(const Type& type, Sign sign) {
  if (type.is_integer()) return true;
  if (type.is_float()) return sign <= Sign::divide || is_comparison(sign);
  if (sign >= Sign::bit_and && sign <= Sign::bit_xor) return type.is(Type::Kind::boolean);
  return (sign == Sign::equal || sign == Sign::not_equal) && !type.has_parts();
}

}  // namespace

Value apply(Unit& unit, Sign sign, const Value& operand) {
  const Type* type = operand.type;
  if (sign == Sign::logical_not)
    return apply(unit, Sign::equal, coerce(unit, operand, unit.types.boolean), unit.truth(false));
  if (sign == Sign::negate && type->is_float()) {
    if (operand.is_known()) return {type, -operand.real()};
    return {
        type,
        Computed{unit.code().compute(Op::negate, type->held(), {operand_of(unit, operand)}), true}};
  }
  if (!type->is_integer()) unit.expected(sign == Sign::negate ? "a number" : "an integer", operand);
  return sign == Sign::negate ? apply(unit, Sign::subtract, Value{type}, operand)
                              : apply(unit, Sign::bit_xor, operand, {type, wrapped(*type, -1)});
}

Value apply(Unit& unit, Sign sign, const Value& left, const Value& right, const Type* hint) {
  if (is_shift(sign)) return shift(unit, sign, left, right, hint);
  const bool both_known = left.is_known() && right.is_known();
  const bool both_integers = left.type->is_integer() && right.type->is_integer();
  if (both_known && both_integers && is_comparison(sign)) return combine(unit, sign, left, right);

  const Type* type = common_type(unit, left, right);
  if (type == nullptr || !allows(*type, sign)) refuse_operands(unit, sign, left, right);
  const bool is_number = type->is_integer() || type->is_float();
  if (both_known && !is_number && is_comparison(sign))
    return unit.truth(same(left.as(type), right.as(type)) == (sign == Sign::equal));
  // A mask such as `~1` is negative, and means the same bits in any type.
  const bool is_mask = both_integers && sign >= Sign::bit_and && sign <= Sign::bit_xor;
  const auto convert = [&](const Value& value) {
    return is_mask && value.is_known() && value.integer() < 0 ? cast(unit, value, type)
                                                              : coerce(unit, value, type);
  };
  return combine(unit, sign, convert(left), convert(right));
}

}  // namespace weft::csl
