#include "languages/paint/evaluate/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>

namespace weft::paint {
namespace {

using Integer = std::int64_t;

[[noreturn]] void refuse_overflow(const Span& where) {
  fail(Code{"layout-overflow"}, where, "the result does not fit in 64 bits");
}

bool is_comparison(Operator op) { return op >= Operator::equal; }

Integer compare(Operator op, std::partial_ordering order) {
  switch (op) {
    case Operator::equal: return Integer{std::is_eq(order)};
    case Operator::not_equal: return Integer{std::is_neq(order)};
    case Operator::less: return Integer{std::is_lt(order)};
    case Operator::less_equal: return Integer{std::is_lteq(order)};
    case Operator::greater: return Integer{std::is_gt(order)};
    default: return Integer{std::is_gteq(order)};
  }
}

void refuse_zero_divisor(bool is_zero, const Span& where) {
  if (is_zero) fail(Code{"layout-division"}, where, "division by zero");
}

/// The quotient is rounded down, so the remainder has the sign of `b`.
Integer divide(Operator op, Integer a, Integer b, const Span& where) {
  refuse_zero_divisor(b == 0, where);
  if (b == -1 && a == std::numeric_limits<Integer>::min()) refuse_overflow(where);
  const Integer remainder = a % b;
  const bool rounded_up = remainder != 0 && (remainder < 0) != (b < 0);
  if (op == Operator::modulo) return rounded_up ? remainder + b : remainder;
  if (op == Operator::divide && remainder != 0) {
    fail(Code{"inexact-division"}, where,
         "{0} / {1} leaves a remainder; `//` rounds down, and `{0}.0 / {1}` is a float", a, b);
  }
  return a / b - Integer{rounded_up};
}

bool is_on_bits(Operator op) { return op >= Operator::shift_left && op <= Operator::bit_or; }

/// As if the integers had no end: a shift to the left multiplies, and one to the right rounds down.
Integer compute_bits(Operator op, Integer a, Integer b, const Span& where) {
  if (op == Operator::bit_and) return a & b;
  if (op == Operator::bit_xor) return a ^ b;
  if (op == Operator::bit_or) return a | b;
  if (b < 0) refuse_value(b, "a shift of 0 or more", where);
  const Integer places = std::min<Integer>(b, 63);
  if (op == Operator::shift_right) return a >> places;
  if (a != 0 && (b > places || (a << places) >> places != a)) refuse_overflow(where);
  return a << places;
}

Integer compute(Operator op, Integer a, Integer b, const Span& where) {
  Integer result = 0;
  bool overflow = false;
  switch (op) {
    case Operator::add: overflow = __builtin_add_overflow(a, b, &result); break;
    case Operator::subtract: overflow = __builtin_sub_overflow(a, b, &result); break;
    case Operator::multiply: overflow = __builtin_mul_overflow(a, b, &result); break;
    default: return divide(op, a, b, where);
  }
  if (overflow) refuse_overflow(where);
  return result;
}

double compute(Operator op, double a, double b, const Span& where) {
  if (op == Operator::add) return a + b;
  if (op == Operator::subtract) return a - b;
  if (op == Operator::multiply) return a * b;
  refuse_zero_divisor(b == 0, where);
  if (op == Operator::divide) return a / b;
  return op == Operator::floor_divide ? std::floor(a / b) : a - b * std::floor(a / b);
}

/// Of two values that are not both numbers. A parameter may be a word in one run and a number in
/// the next, so those two kinds compare, as unequal.
bool same(const Value& left, const Value& right, const Span& where) {
  if (std::holds_alternative<ColorId>(left) && std::holds_alternative<ColorId>(right))
    return left == right;
  if (std::holds_alternative<List>(left) && std::holds_alternative<List>(right)) {
    return std::ranges::equal(std::get<List>(left).items->values,
                              std::get<List>(right).items->values,
                              [&](const Value& a, const Value& b) {
                                return to_condition(apply(Operator::equal, a, b, where), where);
                              });
  }
  for (const Value* side : {&left, &right}) {
    if (!is_number(*side) && !std::holds_alternative<Name>(*side))
      refuse_value(*side, "two numbers, names, colors or lists to compare", where);
  }
  return left.index() == right.index() && std::get<Name>(left).text == std::get<Name>(right).text;
}

struct Describer {
  std::string operator()(std::monostate /*nothing*/) const { return "no value"; }
  std::string operator()(Integer number) const { return fmt::format("the number {}", number); }
  std::string operator()(double number) const { return fmt::format("the number {}", number); }
  std::string operator()(Name name) const { return fmt::format("the name `{}`", *name.text); }
  std::string operator()(ColorId /*color*/) const { return "a color"; }
  std::string operator()(Region /*region*/) const { return "a region"; }
  std::string operator()(const RoutePattern* /*route*/) const { return "a route"; }
  std::string operator()(BindingsId /*list*/) const { return "a list of bindings"; }
  std::string operator()(List list) const {
    return "a list of " + counted(std::ssize(list.items->values), "item");
  }
  std::string operator()(Hole hole) const {
    return fmt::format("`{}`, a hole that no `arrayplace` has filled", hole.written->span.text());
  }
  std::string operator()(Bank /*bank*/) const { return "a bank"; }
};

struct Hasher {
  std::uint64_t operator()(Name name) const { return hash_of(name.text); }
  std::uint64_t operator()(Region region) const {
    return hash_of(region.node, region.corner.x, region.corner.y);
  }
  std::uint64_t operator()(List list) const { return hash_of(list.items); }
  std::uint64_t operator()(Hole hole) const { return hash_of(hole.written, hole.operands.items); }
  std::uint64_t operator()(const auto& plain) const { return hash_of(plain); }
};

}  // namespace

Value to_value(const Number& number) {
  return std::visit([](auto held) { return Value{held}; }, number);
}

bool is_number(const Value& value) {
  return std::holds_alternative<Integer>(value) || std::holds_alternative<double>(value);
}

std::uint64_t hash_value(const Value& value) { return std::visit(Hasher{}, value); }

std::uint64_t Items::hash() const {
  std::uint64_t hash = 0;
  for (const Value& value : values) hash = hash_of(hash, hash_value(value));
  return hash;
}

std::string describe(const Value& value) { return std::visit(Describer{}, value); }

void refuse_value(const Value& value, std::string_view wanted, const Span& where) {
  fail(Code{"layout-type"}, where, "expected {}, found {}", wanted, describe(value));
}

Integer to_integer(const Value& value, const Span& where) {
  if (const auto* integer = std::get_if<Integer>(&value)) return *integer;
  constexpr double exact_below = 0x1p53;
  const auto* const real = std::get_if<double>(&value);
  if (real == nullptr || *real != std::floor(*real) || std::fabs(*real) >= exact_below)
    refuse_value(value, "an integer", where);
  return static_cast<Integer>(*real);
}

double to_real(const Value& value, const Span& where) {
  if (const auto* integer = std::get_if<Integer>(&value)) return static_cast<double>(*integer);
  if (!is_number(value)) refuse_value(value, "a number", where);
  return std::get<double>(value);
}

bool to_condition(const Value& value, const Span& where) {
  if (!is_number(value)) refuse_value(value, "a condition", where);
  return to_real(value, where) != 0;
}

Value apply(Operator op, const Value& left, const Value& right, const Span& where) {
  if (is_on_bits(op)) {
    const Integer bits = to_integer(left, where);
    return compute_bits(op, bits, to_integer(right, where), where);
  }
  const auto* const a = std::get_if<Integer>(&left);
  const auto* const b = std::get_if<Integer>(&right);
  if (a != nullptr && b != nullptr)
    return is_comparison(op) ? compare(op, *a <=> *b) : compute(op, *a, *b, where);
  if ((op == Operator::equal || op == Operator::not_equal) &&
      !(is_number(left) && is_number(right)))
    return Integer{same(left, right, where) == (op == Operator::equal)};
  const double x = to_real(left, where);
  const double y = to_real(right, where);
  if (is_comparison(op)) return compare(op, x <=> y);
  const double result = compute(op, x, y, where);
  if (!std::isfinite(result)) refuse_overflow(where);
  return result;
}

}  // namespace weft::paint
