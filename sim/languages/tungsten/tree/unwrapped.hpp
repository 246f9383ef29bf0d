// 16-bit arithmetic that does not wrap, for consts, sizes, range bounds and addresses, and for the
// `xp` constants in an index.
//
// With `xp param A = 300, B = 300`, the product `A * B` is an `xp`, and in a statement it wraps. In
// `i32 const share = A * B / 100` it must be 90,000. So there each operator works on the true
// values of its 16-bit operands, and its result keeps both its usual type and its true value: a
// constant in Expr::exact, and anything else as 32-bit arithmetic under a *nominal* recast.
//
// Elsewhere Expr::exact is kept up too, but chiefly to warn of a constant that has wrapped.
#pragma once

#include <functional>
#include <vector>

#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// Builds the result of an operator, by the usual rules.
using Operator = std::function<ExprPtr(const std::vector<ExprPtr>&)>;

/// Whether this is an `xp` constant that does not hold its true value.
bool has_wrapped(const Expr& value);
ExprPtr without_wrapping(const Operator& build, const std::vector<ExprPtr>& operands);
/// A 16-bit integer as a bare number, or else as an `i32`. Anything else stays as it is.
ExprPtr true_value(const ExprPtr& value);

}  // namespace weft::tungsten
