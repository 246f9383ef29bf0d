// Builds typed expressions: the rules of conversion, and the folding of constants.
//
// A bare number is *untyped*, as in Go. So is a read of a socket that has no type, and so is
// arithmetic on nothing else. It takes a type when it meets a typed operand or the place that it
// goes to.
#pragma once

#include <cstdint>
#include <string>

#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// Works out the flags that cover an expression's parts.
ExprPtr finish(Expr expression);

ExprPtr bare_number(std::int64_t value, const Span& span);
ExprPtr integer_constant(Type type, std::int64_t value, const Span& span);
ExprPtr float_constant(float value, const Span& span);
ExprPtr constant_of_bits(Type type, Bits bits, const Span& span);
ExprPtr load(Place place, Type type, const Span& span);
ExprPtr load(Variable& variable, const Span& span);

bool fits(std::int64_t value, Type type);

/// The type in which two operands meet: `sp` wins, then the wider, then the unsigned.
Type common_type(const Expr& left, const Expr& right);

/// Converts by value, as an assignment does. To or from `wv` the bits are kept.
ExprPtr convert(const ExprPtr& value, Type type);
/// As `convert`, but for good: a constant forgets that it wrapped, and a read keeps its type.
ExprPtr cast(const ExprPtr& value, Type type);
ExprPtr bitcast(const ExprPtr& value, Type type);
/// Gives an untyped value the type that it has where nothing asks for one.
ExprPtr settle(const ExprPtr& value);
/// For a bound, a size or a count. Throws Error for a float.
ExprPtr as_whole_number(const ExprPtr& value);
/// As `as_whole_number`, but a constant forgets that it wrapped.
ExprPtr as_index(const ExprPtr& value);
/// An integer that is 0 if the value is.
ExprPtr as_condition(const ExprPtr& value);

ExprPtr unary(Op op, const ExprPtr& operand, const Span& span);
ExprPtr binary(Op op, const ExprPtr& left, const ExprPtr& right, const Span& span);
/// The binary operator that is written `sign`.
ExprPtr apply(const std::string& sign, const ExprPtr& left, const ExprPtr& right, const Span& span);
/// How many passes a range makes; an empty one may give less than 0. `step` is null for 1.
ExprPtr passes_in(const ExprPtr& low, const ExprPtr& high, const ExprPtr& step, const Span& span);
ExprPtr select(const ExprPtr& condition, const ExprPtr& chosen, const ExprPtr& other,
               const Span& span);

}  // namespace weft::tungsten
