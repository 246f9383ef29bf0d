// Initialisers, and the assignment of whole arrays and records.
#include <fmt/core.h>

#include "compiler/check/checker.hpp"
#include "compiler/check/values.hpp"

namespace weft::compiler {

using Form = ast::Expr::Kind;

void Checker::initialize(const Object& object, const ast::Declarator& declarator, Statements& out) {
  Variable& variable = *object.place.variable;
  const ast::Expr& written = *declarator.initializer;
  const bool listed = object.type.is_scalar() || written.kind == Form::braces;
  const bool on_register = variable.address && variable.host == nullptr &&
                           *variable.address >= machine_.core.memory_words;
  const bool preloaded = variable.file_level && !on_register;
  if (!object.type.is_scalar() && !(listed && preloaded))
    return assign_aggregate(object, written, out);

  std::vector<Leaf> leaves;
  gather(object, written, leaves);
  const std::string& sign = declarator.initializer_operator;
  const Span span = declarator.span.through(written.span);
  for (auto [part, value] : leaves) {
    const Type type = part.type.scalar;
    if (!sign.empty() && sign != "+")
      value = apply(sign, integer_constant(type, 0, span), value, span);
    warn_if_wrapped(*value, type);
    value = convert(value, type);
    if (preloaded && value->is_constant()) {
      variable.initial.push_back({part.place.offset, type, value->bits});
    } else {
      out.push_back(assign(load(part.place, type, declarator.span), value, span));
    }
  }
}

void Checker::assign_aggregate(const Object& object, const ast::Expr& value, Statements& out) {
  Statements steps;
  Object target = object;
  pin(target.place, steps);
  if (value.kind == Form::braces) {
    std::vector<Leaf> leaves;
    gather(target, value, leaves);
    // The values may read what is about to be overwritten, as in `p = {p.y, p.x}`.
    std::int64_t covered = 0;
    for (Leaf& leaf : leaves) {
      const Type type = leaf.object.type.scalar;
      leaf.value = convert(leaf.value, type);
      if (leaf.value->has_call || mentions(*leaf.value, target.place.variable))
        leaf.value = keep(leaf.value, steps);
      covered += words_of(type);
    }
    if (covered != target.type.words()) steps.push_back(copy_words(target, nullptr, value.span));
    for (const Leaf& leaf : leaves) {
      steps.push_back(assign(load(leaf.object.place, leaf.object.type.scalar, value.span),
                             leaf.value, value.span));
    }
  } else {
    const bool calls = value.kind == Form::call && find(Space::function, value.text) != nullptr;
    Meaning meaning = calls ? call_for_aggregate(value, target.type, steps) : resolve(value);
    auto* source = std::get_if<Object>(&meaning);
    if (source == nullptr || source->type != target.type) {
      fail(Code{"type-mismatch"}, value.span,
           fmt::format("a `{}` takes a list in braces, or another of the same type",
                       to_string(target.type)));
    }
    pin(source->place, steps);
    steps.push_back(copy_words(target, source, value.span));
  }
  out.push_back(block_of(std::move(steps), value.span));
}

void Checker::gather(const Object& object, const ast::Expr& value, std::vector<Leaf>& leaves) {
  const Nesting nesting = descend(value.span);
  const bool is_wavelet = object.type.scalar == Type::raw;
  if (object.type.is_scalar() && (value.kind != Form::braces || is_wavelet)) {
    leaves.push_back({object, value_of(value)});
    return;
  }
  if (value.kind != Form::braces) {
    fail(Code{"bad-initializer"}, value.span,
         fmt::format("a `{}` takes a list in braces", to_string(object.type)));
  }
  std::span<const ast::ExprPtr> items(value.operands);
  if (object.type.is_scalar() && items.empty())
    leaves.push_back({object, bare_number(0, value.span)});
  gather_items(object, items, true, leaves);
  if (!items.empty()) {
    fail(Code{"bad-initializer"}, items.front()->span,
         fmt::format("this is one value too many for a `{}`", to_string(object.type)));
  }
}

/// Takes from `items` as many as the object holds. As in C, inner braces may be left out.
void Checker::gather_items(const Object& object, std::span<const ast::ExprPtr>& items, bool braced,
                           std::vector<Leaf>& leaves) {
  const auto take = [&](const Object& part) {
    const ast::Expr& item = *items.front();
    const Nesting nesting = descend(item.span);
    if (item.kind != Form::braces && !part.type.is_scalar())
      return gather_items(part, items, false, leaves);
    items = items.subspan(1);
    gather(part, item, leaves);
  };
  const DataType& type = object.type;
  if (type.is_scalar()) {
    if (!items.empty()) take(object);
  } else if (!type.shape.empty()) {
    for (std::int32_t i = 0; i < type.shape[0] && !items.empty(); ++i) {
      take(element_of(object, integer_constant(Type::i32, i, items.front()->span)));
    }
  } else {
    const std::vector<Field>& fields = type.record->fields;
    const std::size_t count =
        type.record->is_union ? std::min<std::size_t>(fields.size(), 1) : fields.size();
    for (std::size_t next = 0; !items.empty(); ++next) {
      const ast::Expr& item = *items.front();
      if (item.kind == Form::designated && braced) {
        next = static_cast<std::size_t>(&field_named(*type.record, item) - fields.data());
        gather(field_of(object, fields[next]), *item.operands[0], leaves);
        items = items.subspan(1);
      } else if (item.kind != Form::designated && next < count) {
        take(field_of(object, fields[next]));
      } else {
        break;
      }
    }
  }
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

}  // namespace weft::compiler
