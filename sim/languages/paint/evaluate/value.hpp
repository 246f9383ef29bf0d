// What an expression of a layout evaluates to, and arithmetic on it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "languages/link/color_table.hpp"
#include "languages/link/region.hpp"
#include "languages/paint/parse/syntax.hpp"

namespace weft::paint {

using linking::ColorId, linking::Region;

struct Name {
  const std::string* text = nullptr;  ///< In Program::spellings, so equal texts are one pointer.
  const Expr* origin = nullptr;       ///< Where it was written; null if given as NAME=VALUE.

  friend bool operator==(Name, Name) = default;
};

/// Indexes EvaluatedLayout::binding_lists.
enum class BindingsId : std::uint32_t {};

struct Items;

/// It never changes. See lists.hpp.
struct List {
  const Items* items = nullptr;

  friend bool operator==(List, List) = default;
};

/// A value that `arrayplace` gives later: `@name`, or arithmetic on one.
struct Hole {
  const Expr* written = nullptr;
  List operands;  ///< Of the arithmetic.

  friend bool operator==(Hole, Hole) = default;
};

/// A group of colors for packets, by its number.
enum class Bank : std::int64_t {};

/// A condition is an integer. The monostate is what `assert` and an empty block give.
using Value = std::variant<std::monostate, std::int64_t, double, Name, ColorId, Region,
                           const RoutePattern*, BindingsId, List, Hole, Bank>;

struct Items {
  std::vector<Value> values;
  // These count the lists within it too.
  int depth = 1;
  std::int64_t total = 0;
  bool has_colors = false;

  std::uint64_t hash() const;
  friend bool operator==(const Items&, const Items&) = default;
};

Value to_value(const Number& number);
bool is_number(const Value& value);
std::uint64_t hash_value(const Value& value);

/// "the number 3", "a region"
std::string describe(const Value& value);

/// Throws Error: `value` is not the `wanted` thing, such as "a region".
[[noreturn]] void refuse_value(const Value& value, std::string_view wanted, const Span& where);

/// A float with no fraction will do. Throws Error.
std::int64_t to_integer(const Value& value, const Span& where);
double to_real(const Value& value, const Span& where);
bool to_condition(const Value& value, const Span& where);

/// Integers stay exact: an overflow, or a `/` with a remainder, throws Error.
Value apply(Operator op, const Value& left, const Value& right, const Span& where);

}  // namespace weft::paint
