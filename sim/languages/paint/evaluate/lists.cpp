#include "languages/paint/evaluate/lists.hpp"

#include <algorithm>
#include <utility>

namespace weft::paint {
namespace {

/// Null for a value that holds no others.
const Items* inside(const Value& value) {
  if (const auto* list = std::get_if<List>(&value)) return list->items;
  const auto* const hole = std::get_if<Hole>(&value);
  return hole == nullptr ? nullptr : hole->operands.items;
}

}  // namespace

List Lists::make(std::vector<Value> values, const Span& where) {
  const std::int64_t count = std::ssize(values);
  handled_.spend(count, where);
  Items items{.values = std::move(values), .total = count};
  for (const Value& value : items.values) {
    const Items* const inner = inside(value);
    items.has_colors |=
        inner == nullptr ? std::holds_alternative<ColorId>(value) : inner->has_colors;
    if (inner == nullptr) continue;
    items.depth = std::max(items.depth, inner->depth + 1);
    items.total += inner->total;
  }
  if (items.depth > max_nesting)
    fail(Code{"layout-nesting"}, where, "this value is nested more than {} deep", max_nesting);
  if (items.total > linking::max_pieces) {
    fail(Code{"layout-work"}, where, "this value has more than {} items",
         grouped(linking::max_pieces));
  }
  const std::uint32_t unused = stored_.size();
  const std::uint32_t id = stored_.intern(items);
  if (id == unused) kept_.spend(count, where);
  return {&stored_[id]};
}

Value Lists::combine(const Expr& binary, const Value& left, const Value& right) {
  const Span& where = binary.span;
  if (std::holds_alternative<Hole>(left) || std::holds_alternative<Hole>(right))
    return Hole{&binary, make({left, right}, where)};
  const auto* const list = std::get_if<List>(&left);
  if (list == nullptr) return apply(binary.op, left, right, where);
  charge(*list, where);
  if (binary.op != Operator::add) return apply(binary.op, left, right, where);
  std::vector<Value> joined = list->items->values;
  std::ranges::copy(items_of(right, binary.operands[1]->span), std::back_inserter(joined));
  return make(std::move(joined), where);
}

const std::vector<Value>& items_of(const Value& value, const Span& where) {
  if (const auto* list = std::get_if<List>(&value)) return list->items->values;
  const std::string_view text = where.text();
  if (std::holds_alternative<const RoutePattern*>(value) && text.starts_with('[')) {
    fail(Code{"layout-type"}, where,
         "expected a list, and this reads as a route; put an item in parentheses, as in `[(X)]`");
  }
  refuse_value(value, "a list, such as `[1 2 3]`", where);
}

Value item_of(const Expr& item, const Value& list, const Value& index) {
  const std::vector<Value>& values = items_of(list, item.operands[0]->span);
  const std::int64_t at = to_integer(index, item.operands[1]->span);
  if (at < 0 || at >= std::ssize(values)) {
    fail(Code{"list-index"}, item.span, "there is no item {} in {}; the first is item 0", at,
         describe(list));
  }
  return values[at];
}

}  // namespace weft::paint
