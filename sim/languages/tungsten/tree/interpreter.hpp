// Runs a part of the typed tree at compile time, with the arithmetic that the core uses.
#pragma once

#include <functional>
#include <map>

#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// The statements that give a variable its one value; null if it has no such value.
using Definitions = std::function<const Statements*(const Variable&)>;
/// Values for the indices of some ranges.
using Indices = std::map<const Variable*, std::int32_t>;

/// The value may use what it declares itself, and read what has a definition. Anything else, and
/// anything that would fault, is a `not-constant` Error at `span`.
Bits interpret(const Expr& value, const Span& span, const Definitions& definitions,
               const Indices& given);

}  // namespace weft::tungsten
