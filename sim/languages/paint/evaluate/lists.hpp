// The lists that a layout makes, and the operators that give one.
#pragma once

#include <vector>

#include "languages/paint/evaluate/value.hpp"
#include "languages/paint/limits.hpp"

namespace weft::paint {

/// Equal lists are stored once, so a loop may make the same one in every pass. Each operation
/// throws Error at `where` beyond a limit.
class Lists {
 public:
  List make(std::vector<Value> values, const Span& where);
  /// The value of a binary expression. `+` joins two lists, and an operator on a hole gives a hole.
  Value combine(const Expr& binary, const Value& left, const Value& right);
  /// Counts the work of going through a list.
  void charge(List list, const Span& where) { handled_.spend(list.items->total, where); }

 private:
  Interner<Items> stored_;
  linking::WorkMeter kept_{linking::max_pieces, "items of distinct lists"};
  linking::WorkMeter handled_{max_evaluation_steps, "steps through lists"};
};

/// Throws Error if the value is not a list.
const std::vector<Value>& items_of(const Value& value, const Span& where);

/// The value of `list[index]`. Throws Error.
Value item_of(const Expr& item, const Value& list, const Value& index);

}  // namespace weft::paint
