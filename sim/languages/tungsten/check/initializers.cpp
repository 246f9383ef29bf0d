// Initialisers, and the assignment of whole arrays and records.
#include <fmt/core.h>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {
namespace {

using Form = ast::Expr::Kind;

[[noreturn]] void refuse_whole_part(const Span& span) {
  fail(Code{"bad-size"}, span,
       "an array that is passed as `&a[i]` has no size; copy it with a loop");
}

}  // namespace

bool Checker::Item::is_a(const DataType& type) const {
  const Object* object = meaning ? std::get_if<Object>(&*meaning) : nullptr;
  return object != nullptr && object->type == type;
}

void Checker::initialize(const Object& object, const ast::Declarator& declarator, Statements& out) {
  Variable& variable = *object.place.variable;
  const ast::Expr& written = *declarator.initializer;
  const bool on_register = variable.address && variable.host == nullptr &&
                           *variable.address >= machine_.core.memory_words;
  const bool preloaded = variable.file_level && !on_register;
  if (!object.type.is_scalar() && written.kind != Form::braces)
    return assign_aggregate(object, written, out);

  Leaves leaves = leaves_of(object, written, declarator.initializer_operator);
  const Span span = declarator.span.through(written.span);
  if (!object.type.is_scalar() && !preloaded)
    return assign_leaves(object, leaves, written.span, out);
  for (const Leaf& leaf : leaves) {
    const auto* value = std::get_if<ExprPtr>(&leaf.value);
    if (preloaded && value != nullptr && (*value)->is_constant()) {
      variable.initial.push_back({leaf.object.place.offset, (*value)->type, (*value)->bits});
    } else {
      copy(leaf.object, leaf.value, span, out);
    }
  }
}

void Checker::assign_aggregate(const Object& object, const ast::Expr& value, Statements& out) {
  const Nesting nesting = descend(value.span);
  if (object.first) refuse_whole_part(value.span);
  Statements steps;
  Object target = object;
  pin(target, steps);
  if (value.kind == Form::braces) {
    Leaves leaves = leaves_of(target, value, "");
    assign_leaves(target, leaves, value.span, steps);
  } else if (value.kind == Form::conditional) {
    const ExprPtr condition = as_condition(value_of(*value.operands[0]));
    Statements arms;
    assign_aggregate(target, *value.operands[1], arms);
    assign_aggregate(target, *value.operands[2], arms);
    steps.push_back(branch_of(condition, std::move(arms), value.span));
  } else {
    copy(target, resolve(value), value.span, steps);
  }
  out.push_back(block_of(std::move(steps), value.span));
}

/// What the leaves do not cover becomes zero.
void Checker::assign_leaves(const Object& target, Leaves& leaves, const Span& span,
                            Statements& out) {
  // The values may read what is about to be overwritten, as in `p = {p.y, p.x}`.
  const Variable* written = target.place.variable;
  Statements steps;
  std::int64_t covered = 0;
  for (Leaf& leaf : leaves) {
    covered += leaf.object.type.words();
    if (auto* record = std::get_if<Object>(&leaf.value)) {
      pin(*record, steps);
      if (record->place.variable == written) *record = copy_of(*record, "", span, steps);
    } else if (auto& value = std::get<ExprPtr>(leaf.value);
               value->has_call || mentions(*value, written)) {
      value = keep(value, steps);
    }
  }
  if (covered != target.type.words()) steps.push_back(copy_words(target, nullptr, span));
  for (const Leaf& leaf : leaves) copy(leaf.object, leaf.value, span, steps);
  out.push_back(block_of(std::move(steps), span));
}

/// What a list, or a scalar's one value, sets. A compound `sign` works on zero.
Checker::Leaves Checker::leaves_of(const Object& object, const ast::Expr& written,
                                   const std::string& sign) {
  Leaves leaves;
  gather(object, item_of(written), leaves);
  for (Leaf& leaf : leaves) {
    auto* value = std::get_if<ExprPtr>(&leaf.value);
    if (value == nullptr) continue;
    const Type type = leaf.object.type.scalar;
    const Span span = (*value)->span;
    if (!sign.empty() && sign != "+")
      *value = apply(sign, integer_constant(type, 0, span), *value, span);
    warn_if_wrapped(**value, type);
    *value = convert(*value, type);
  }
  return leaves;
}

Checker::Item Checker::item_of(const ast::Expr& written) {
  if (written.kind == Form::braces || written.kind == Form::designated) return {&written};
  return {&written, resolve(written)};
}

std::vector<Checker::Item> Checker::items_of(const ast::Expr& list) {
  std::vector<Item> items;
  items.reserve(list.operands.size());
  for (const ast::ExprPtr& written : list.operands) items.push_back(item_of(*written));
  return items;
}

/// The first dimension of `a[] = {…}`, whose rows are of type `row`.
std::int64_t Checker::count_rows(const ast::Declarator& declarator, const DataType& row) {
  if (!declarator.initializer || declarator.initializer->kind != Form::braces) {
    fail(Code{"bad-size"}, declarator.span,
         fmt::format("`{}` needs a size, or a list of values to count", declarator.name));
  }
  const std::vector<Item> all = items_of(*declarator.initializer);
  std::span<const Item> items(all);
  Leaves unused;
  // A row that takes nothing must not be counted for ever.
  std::int64_t rows = 0;
  for (; !items.empty() && rows < std::ssize(all); ++rows) take({.type = row}, items, unused);
  return rows;
}

/// Sets the whole object from one item.
void Checker::gather(const Object& object, const Item& item, Leaves& leaves) {
  const ast::Expr& written = *item.written;
  const Nesting nesting = descend(written.span);
  const bool listed = written.kind == Form::braces;
  if (object.type.is_scalar() && (!listed || object.type.scalar == Type::raw)) {
    leaves.push_back(
        {object, item.meaning ? value_of(*item.meaning, written.span) : value_of(written)});
    return;
  }
  if (item.is_a(object.type)) return leaves.push_back({object, *item.meaning});
  if (!listed) {
    fail(Code{"bad-initializer"}, written.span,
         fmt::format("a `{}` takes a list in braces", to_string(object.type)));
  }
  const std::vector<Item> all = items_of(written);
  std::span<const Item> items(all);
  if (object.type.is_scalar() && items.empty())
    leaves.push_back({object, bare_number(0, written.span)});
  gather_items(object, items, true, leaves);
  if (!items.empty()) {
    fail(Code{"bad-initializer"}, items.front().written->span,
         fmt::format("this is one value too many for a `{}`", to_string(object.type)));
  }
}

/// Sets one part of an object from the front of `items`. As in C, its braces may be left out.
void Checker::take(const Object& part, std::span<const Item>& items, Leaves& leaves) {
  const Item& item = items.front();
  const Nesting nesting = descend(item.written->span);
  if (item.written->kind != Form::braces && !part.type.is_scalar() && !item.is_a(part.type))
    return gather_items(part, items, false, leaves);
  items = items.subspan(1);
  gather(part, item, leaves);
}

/// Takes from `items` as many as the object holds.
void Checker::gather_items(const Object& object, std::span<const Item>& items, bool braced,
                           Leaves& leaves) {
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
      if (item.kind == Form::designated && braced) {
        next = static_cast<std::size_t>(&field_named(*type.record, item) - fields.data());
        gather(field_of(object, fields[next]), item_of(*item.operands[0]), leaves);
        items = items.subspan(1);
      } else if (item.kind != Form::designated && next < count) {
        take(field_of(object, fields[next]), items, leaves);
      } else {
        break;
      }
    }
  }
}

/// Assigns a value, or a whole object of the same type, to an object that is pinned.
void Checker::copy(const Object& to, Meaning from, const Span& span, Statements& out) {
  if (to.type.is_scalar())
    return out.push_back(assign(value_of(to, span), value_of(from, span), span));
  auto* source = std::get_if<Object>(&from);
  if (source == nullptr || source->type != to.type) {
    const bool differs_in_size = source != nullptr && source->type.has_elements_of(to.type) &&
                                 source->type.shape.size() == to.type.shape.size();
    fail(differs_in_size ? Code{"bad-size"} : Code{"type-mismatch"}, span,
         fmt::format("a `{}` takes a list in braces, or another of the same type",
                     to_string(to.type)));
  }
  if (source->first) refuse_whole_part(span);
  pin(*source, out);
  out.push_back(copy_words(to, source, span));
}

Checker::Object Checker::copy_of(const Object& object, const std::string& name, const Span& span,
                                 Statements& out) {
  Object twin = new_object(name, span, object.type);
  out.push_back(declaration_of(*twin.place.variable));
  copy(twin, object, span, out);
  return twin;
}

/// A loop that copies an object, or without `from` fills it with zeros.
StmtPtr Checker::copy_words(const Object& to, const Object* from, const Span& span) {
  const Type unit = to.type.alignment() == 2 ? Type::u32 : Type::u16;
  const std::int32_t count = to.type.words() / words_of(unit);
  Variable& index = new_variable("", span, {Type::i32});
  index.is_index = true;
  const auto word_of = [&](Place place) {
    place.indices.push_back({load(index, span), count, words_of(unit)});
    place.in_struct = false;
    return load(std::move(place), unit, span);
  };
  const ExprPtr value = from != nullptr ? word_of(from->place) : integer_constant(unit, 0, span);
  return make({.kind = Stmt::Kind::range,
               .span = span,
               .value = integer_constant(Type::i32, 0, span),
               .high = integer_constant(Type::i32, count, span),
               .variable = &index,
               .body = {assign(word_of(to.place), value, span)}});
}

}  // namespace weft::tungsten
