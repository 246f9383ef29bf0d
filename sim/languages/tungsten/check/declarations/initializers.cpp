#include "languages/tungsten/check/declarations/initializers.hpp"

#include <algorithm>
#include <set>

#include "image/registers.hpp"
#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/tree/overlap.hpp"

namespace weft::tungsten {

void InitializerChecker::initialize(const Object& object, const ast::Declarator& declarator,
                                    Statements& out) {
  Variable& variable = *object.place.variable;
  const ast::Expr& written = *declarator.initializer;
  const bool on_register = variable.address && variable.host == nullptr &&
                           *variable.address >= machine_.core.memory_words;
  const bool preloaded = variable.file_level && !on_register;
  if (!object.type.is_scalar() && written.kind != AstExpr::braces)
    return assign_aggregate(object, written, out);

  Leaves leaves = leaves_of(object, written, declarator.initializer_operator);
  const Span span = declarator.span.through(written.span);
  if (!object.type.is_scalar() && !preloaded)
    return assign_leaves(object, leaves, written.span, out);
  for (const Leaf& leaf : leaves) {
    const auto* value = std::get_if<ExprPtr>(&leaf.value);
    if (preloaded && value != nullptr && (*value)->is_constant() && leaf.object.type.is_scalar()) {
      variable.initial.push_back({leaf.object.place.offset, (*value)->type, (*value)->bits});
    } else {
      builder_.copy(leaf.object, leaf.value, span, out);
    }
  }
}

void InitializerChecker::assign_aggregate(const Object& object, const ast::Expr& value,
                                          Statements& out) {
  const Nesting nesting = builder_.descend(value.span);
  if (object.first) refuse_whole_part(value.span);
  Statements steps;
  Object target = object;
  builder_.pin(target, steps);
  if (value.kind == AstExpr::braces) {
    Leaves leaves = leaves_of(target, value, "");
    assign_leaves(target, leaves, value.span, steps);
  } else if (value.kind == AstExpr::conditional) {
    const ExprPtr condition = as_condition(expressions_.value_of(*value.operands[0]));
    Statements arms;
    assign_aggregate(target, *value.operands[1], arms);
    assign_aggregate(target, *value.operands[2], arms);
    steps.push_back(branch_of(condition, std::move(arms), value.span));
  } else {
    builder_.copy(target, places_.resolve(value), value.span, steps);
  }
  out.push_back(block_of(std::move(steps), value.span));
}

std::int64_t InitializerChecker::count_rows(const ast::Declarator& declarator,
                                            const DataType& row) {
  if (!declarator.initializer || declarator.initializer->kind != AstExpr::braces) {
    fail(Code{"bad-size"}, declarator.span, "`{}` needs a size, or a list of values to count",
         declarator.name);
  }
  const std::vector<Item> all = items_of(*declarator.initializer);
  std::span<const Item> items(all);
  Leaves unused;
  // A row that takes nothing must not be counted for ever.
  std::int64_t rows = 0;
  for (; !items.empty() && rows < std::ssize(all); ++rows) take({.type = row}, items, unused);
  return rows;
}

/// What the leaves do not cover becomes zero.
void InitializerChecker::assign_leaves(const Object& target, Leaves& leaves, const Span& span,
                                       Statements& out) {
  // The values may read what is about to be overwritten, as in `p = {p.y, p.x}`.
  const Variable& written = *target.place.variable;
  const bool moves = builder_.tree().moves_arrays;
  const auto must_wait = [&](const Leaf& leaf) {
    const auto* value = std::get_if<ExprPtr>(&leaf.value);
    return value != nullptr && ((*value)->has_call || reads_stream(**value) ||
                                may_overlap({&written}, variables_of(*value)));
  };
  const bool any_waits = std::ranges::any_of(leaves, must_wait);
  Statements steps;
  Statements stores;
  std::int64_t covered = 0;
  for (Leaf& leaf : leaves) {
    covered += leaf.object.type.words();
    bool is_paid = false;
    if (auto* record = std::get_if<Object>(&leaf.value)) {
      builder_.pin(*record, steps);
      if (moves || may_overlap(*record->place.variable, written))
        *record = builder_.copy_of(*record, "", span, steps);
    } else if (auto* value = std::get_if<ExprPtr>(&leaf.value);
               value != nullptr && !(*value)->is_constant() && (any_waits || moves)) {
      // One that waits only to keep the order, or in case of a move, costs no more for that.
      is_paid = !must_wait(leaf);
      *value = builder_.keep(*value, steps);
      steps.back()->renames = !is_paid;
    }
    builder_.copy(leaf.object, leaf.value, span, stores);
    stores.back()->renames = is_paid;
  }
  if (covered != target.type.words()) steps.push_back(clear_rest(target, leaves, span));
  steps.insert(steps.end(), stores.begin(), stores.end());
  out.push_back(block_of(std::move(steps), span));
}

/// In memory it is cheapest to clear the whole target first. But a router acts on every word that
/// it is given, so there each is written only once.
StmtPtr InitializerChecker::clear_rest(const Object& target, const Leaves& leaves,
                                       const Span& span) {
  const Variable& variable = *target.place.variable;
  const std::optional<Register> first =
      variable.address && variable.host == nullptr
          ? register_at(machine_, *variable.address + target.place.offset)
          : std::nullopt;
  if (!first || !first->configures()) return builder_.copy_words(target, nullptr, span);
  std::set<std::int32_t> covered;
  for (const Leaf& leaf : leaves) {
    for (int word = 0; word < leaf.object.type.words(); ++word)
      covered.insert(leaf.object.place.offset + word);
  }
  Statements stores;
  for (Place word = target.place; word.offset < target.place.offset + target.type.words();
       ++word.offset) {
    const Nesting nesting = builder_.descend(span);
    if (!covered.contains(word.offset))
      stores.push_back(builder_.assign(load(word, Type::u16, span), bare_number(0, span), span));
  }
  return block_of(std::move(stores), span);
}

/// What a list, or a scalar's one value, sets. A compound `sign` works on zero.
InitializerChecker::Leaves InitializerChecker::leaves_of(const Object& object,
                                                         const ast::Expr& written,
                                                         const std::string& sign) {
  Leaves leaves;
  gather(object, item_of(written), leaves);
  for (Leaf& leaf : leaves) {
    auto* value = std::get_if<ExprPtr>(&leaf.value);
    if (value == nullptr || !leaf.object.type.is_scalar()) continue;
    const Type type = leaf.object.type.scalar;
    const Span span = (*value)->span;
    if (!sign.empty() && sign != "+")
      *value = apply(sign, integer_constant(type, 0, span), *value, span);
    builder_.warn_if_wrapped(**value, type);
    *value = convert(*value, type);
  }
  return leaves;
}

InitializerChecker::Item InitializerChecker::item_of(const ast::Expr& written) {
  if (written.kind == AstExpr::braces || written.kind == AstExpr::designated) return {&written};
  return {&written, places_.resolve(written)};
}

std::vector<InitializerChecker::Item> InitializerChecker::items_of(const ast::Expr& list) {
  std::vector<Item> items;
  items.reserve(list.operands.size());
  for (const ast::ExprPtr& written : list.operands) items.push_back(item_of(*written));
  return items;
}

/// Sets the whole object from one item.
void InitializerChecker::gather(const Object& object, const Item& item, Leaves& leaves) {
  const ast::Expr& written = *item.written;
  const Nesting nesting = builder_.descend(written.span);
  const bool listed = written.kind == AstExpr::braces;
  if (object.type.is_scalar() && (!listed || object.type.scalar == Type::raw)) {
    leaves.push_back({object, item.meaning ? builder_.scalar_of(*item.meaning, written.span)
                                           : expressions_.value_of(written)});
    return;
  }
  if (item.is_a(object.type) || (item.meaning && object.type.is_descriptor()))
    return leaves.push_back({object, *item.meaning});
  if (!listed) {
    fail(Code{"bad-initializer"}, written.span, "a `{}` takes a list in braces",
         to_string(object.type));
  }
  const std::vector<Item> all = items_of(written);
  std::span<const Item> items(all);
  if (object.type.is_scalar() && items.empty())
    leaves.push_back({object, bare_number(0, written.span)});
  gather_items(object, items, true, leaves);
  if (!items.empty()) {
    fail(Code{"bad-initializer"}, items.front().written->span,
         "this is one value too many for a `{}`", to_string(object.type));
  }
}

/// Sets one part of an object from the front of `items`. As in C, its braces may be left out.
void InitializerChecker::take(const Object& part, std::span<const Item>& items, Leaves& leaves) {
  const Item& item = items.front();
  const Nesting nesting = builder_.descend(item.written->span);
  const bool has_parts = !part.type.is_scalar() && !part.type.is_descriptor();
  if (item.written->kind != AstExpr::braces && has_parts && !item.is_a(part.type))
    return gather_items(part, items, false, leaves);
  items = items.subspan(1);
  gather(part, item, leaves);
}

/// Takes from `items` as many as the object holds.
void InitializerChecker::gather_items(const Object& object, std::span<const Item>& items,
                                      bool braced, Leaves& leaves) {
  const DataType& type = object.type;
  if (type.is_scalar()) {
    if (!items.empty()) take(object, items, leaves);
  } else if (!type.shape.empty()) {
    for (std::int32_t i = 0; i < type.shape[0] && !items.empty(); ++i) {
      take(element_of(object, integer_constant(Type::i32, i, items.front().written->span)), items,
           leaves);
    }
  } else {
    const std::vector<Field>& fields = type.record->fields;
    const std::size_t count =
        type.record->is_union ? std::min<std::size_t>(fields.size(), 1) : fields.size();
    for (std::size_t next = 0; !items.empty(); ++next) {
      const ast::Expr& item = *items.front().written;
      if (item.kind == AstExpr::designated && braced) {
        next = static_cast<std::size_t>(&field_named(*type.record, item) - fields.data());
        gather(field_of(object, fields[next]), item_of(*item.operands[0]), leaves);
        items = items.subspan(1);
      } else if (item.kind != AstExpr::designated && next < count) {
        take(field_of(object, fields[next]), items, leaves);
      } else {
        break;
      }
    }
  }
}

}  // namespace weft::tungsten
