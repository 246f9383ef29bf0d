// What a name, an element or a field stands for.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/checker.hpp"
#include "compiler/check/values.hpp"

namespace weft::compiler {

using Form = ast::Expr::Kind;

Checker::Meaning Checker::resolve(const ast::Expr& expression) {
  const Form form = expression.kind;
  if (form != Form::name && form != Form::member && form != Form::index)
    return value_of(expression);
  const Nesting nesting = descend(expression.span);
  if (form == Form::name) return resolve_name(expression);
  if (form == Form::member) return resolve_member(expression);

  const ast::Expr& array = *expression.operands[0];
  Meaning meaning = resolve(array);
  auto* object = std::get_if<Object>(&meaning);
  if (object == nullptr || object->type.shape.empty()) {
    fail(Code{"type-mismatch"}, expression.span,
         std::holds_alternative<Channel>(meaning)
             ? fmt::format("a socket or FIFO takes no index; write `{}[]`", array.span.text())
             : fmt::format("`{}` is not an array, so it takes no index", array.span.text()));
  }
  return element_of(std::move(*object), as_whole_number(value_of(*expression.operands[1])));
}

Checker::Meaning Checker::resolve_name(const ast::Expr& name) {
  const Meaning* meaning = find(Space::value, name.text);
  if (meaning == nullptr) unknown(Space::value, name.text, name.span);
  if (const auto* constant = std::get_if<ExprPtr>(meaning)) {
    Expr here = **constant;
    here.span = name.span;
    return finish(std::move(here));
  }
  const auto* range = std::get_if<NamedRange>(meaning);
  if (range == nullptr) return *meaning;
  if (range->index == nullptr) {
    fail(Code{"range-outside-loop"}, name.span,
         fmt::format(
             "range `{0}` has a value only within a loop over it; put `∀{0}` before the statement",
             name.text));
  }
  return Object{{.variable = range->index}, {Type::i32}, true};
}

Checker::Meaning Checker::resolve_member(const ast::Expr& member) {
  const Span& span = member.span;
  const Meaning whole = resolve(*member.operands[0]);
  const auto* object = std::get_if<Object>(&whole);
  if (object != nullptr && object->type.shape.empty() && object->type.record != nullptr) {
    return field_of(*object, field_named(*object->type.record, member));
  }
  if (object != nullptr && member.text == "base") return address_of(*object, span);

  const bool high = member.text == "high";
  if (high || member.text == "low") {
    const ExprPtr value = settle(value_of(whole, member.operands[0]->span));
    if (value->type == Type::raw && object != nullptr) {
      Object half{object->place, {Type::u16}, object->read_only};
      half.place.offset += high ? 1 : 0;
      return half;
    }
    if (value->type == Type::raw) {
      return cast(binary(Op::shift_right, value, bare_number(high ? 16 : 0, span), span),
                  Type::u16);
    }
  }
  fail(Code{"type-mismatch"}, span,
       fmt::format("`{}` has no field `{}`", member.operands[0]->span.text(), member.text));
}

/// A variable or a part of one, with or without `&` before it.
Checker::Object Checker::object_of(const ast::Expr& expression) {
  const bool addressed = expression.kind == Form::unary && expression.text == "&";
  Meaning meaning = resolve(addressed ? *expression.operands[0] : expression);
  if (auto* object = std::get_if<Object>(&meaning)) return std::move(*object);
  fail(Code{"type-mismatch"}, expression.span, "a variable is needed here");
}

Checker::Channel Checker::channel_of(const ast::Expr& expression) {
  const Meaning meaning = resolve(expression);
  if (const auto* channel = std::get_if<Channel>(&meaning)) return *channel;
  fail(Code{"type-mismatch"}, expression.span,
       fmt::format("`{}` is not a socket or FIFO", expression.span.text()));
}

Checker::Object Checker::element_of(Object array, const ExprPtr& index) {
  const std::int32_t bound = array.type.shape[0];
  array.type = array.type.row();
  const std::int32_t stride = array.type.words();
  if (index->is_constant() && *index->exact >= 0 && *index->exact < bound) {
    array.place.offset += static_cast<std::int32_t>(*index->exact) * stride;
  } else {
    array.place.indices.push_back({index, bound, stride});
  }
  return array;
}

Checker::Object Checker::field_of(Object record, const Field& field) {
  record.place.in_struct |= !record.type.record->is_union;
  record.place.offset += field.offset;
  record.type = field.type;
  return record;
}

const Field& Checker::field_named(const Record& record, const ast::Expr& member) {
  std::vector<std::string> names;
  for (const Field& field : record.fields) {
    if (field.name == member.text) return field;
    names.push_back(field.name);
  }
  fail(Code{"unknown-name"}, member.span,
       fmt::format("`{}` has no field `{}`{}", record.name, member.text,
                   did_you_mean(member.text, names)));
}

ExprPtr Checker::address_of(const Object& object, const Span& span) {
  Variable& variable = *object.place.variable;
  if (variable.is_index) fail(Code{"type-mismatch"}, span, "the index of a range has no address");
  variable.in_memory = true;
  ExprPtr address = finish({.kind = Expr::Kind::base,
                            .type = Type::u16,
                            .span = span,
                            .place = {.variable = &variable}});
  address = binary(Op::add, address, bare_number(object.place.offset, span), span);
  for (const Index& index : object.place.indices) {
    address =
        binary(Op::add, address,
               binary(Op::multiply, index.value, bare_number(index.stride, span), span), span);
  }
  return address;
}

/// Works out a place's indices now, so that it stays the same place however often it is used.
void Checker::pin(Place& place, Statements& out) {
  for (Index& index : place.indices) {
    const Variable* read =
        index.value->kind == Expr::Kind::load ? index.value->place.variable : nullptr;
    if (read == nullptr || !read->is_index) index.value = keep(index.value, out);
  }
}

/// Works out a typed value now, and gives the means to read it later.
ExprPtr Checker::keep(const ExprPtr& value, Statements& out) {
  if (value->is_constant()) return value;
  const Span& span = value->span;
  Variable& kept = new_variable("", span, {value->type});
  out.push_back(make({.kind = Stmt::Kind::declare, .span = span, .variable = &kept}));
  out.push_back(assign(load(kept, span), value, span));
  out.back()->renames = true;
  return load(kept, span);
}

}  // namespace weft::compiler
