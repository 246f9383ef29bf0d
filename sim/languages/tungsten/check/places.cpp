// What a name, an element or a field stands for.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {

using Form = ast::Expr::Kind;

Checker::Meaning Checker::resolve(const ast::Expr& expression) {
  const Form form = expression.kind;
  if (form != Form::name && form != Form::member && form != Form::index && form != Form::call)
    return value_of(expression);
  const Nesting nesting = descend(expression.span);
  if (form == Form::name) return resolve_name(expression);
  if (form == Form::member) return resolve_member(expression);
  if (form == Form::call) return call(expression);
  Object array = array_in(resolve(*expression.operands[0]), expression);
  return element_of(std::move(array), as_index(value_of(*expression.operands[1])));
}

/// The array of `element`, which is written `array[index]`.
Checker::Object Checker::array_in(Meaning meaning, const ast::Expr& element) {
  auto* object = std::get_if<Object>(&meaning);
  if (object != nullptr && !object->type.shape.empty()) return std::move(*object);
  const std::string_view name = element.operands[0]->span.text();
  fail(Code{"type-mismatch"}, element.span,
       std::holds_alternative<Channel>(meaning)
           ? fmt::format("a socket or FIFO takes no index; write `{}[]`", name)
           : fmt::format("`{}` is not an array, so it takes no index", name));
}

/// What `&m[i][j]` is as an array: all of `m` in one run, counted from that element.
Checker::Object Checker::counted_from(const ast::Expr& element) {
  const Nesting nesting = descend(element.span);
  const ast::Expr& written = *element.operands[0];
  Object array;
  if (written.kind == Form::index) {
    array = counted_from(written);
    const DataType row = array_in(Object{.type = array.type.row()}, element).type;
    array = with_rows(std::move(array), row.row());
  } else {
    array = array_in(resolve(written), element);
  }
  const ExprPtr index = convert(as_index(value_of(*element.operands[1])), Type::i32);
  array.first = array.first ? binary(Op::add, array.first, index, element.span) : index;
  if (array.first->exact == 0) array.first = nullptr;
  return array;
}

/// The same words as an array of other rows.
Checker::Object Checker::with_rows(Object array, DataType row) {
  const std::int32_t words = std::max(row.words(), 1);
  if (const ExprPtr first = array.first) {
    const ExprPtr split = bare_number(array.type.row().words() / words, first->span);
    array.first = binary(Op::multiply, first, split, first->span);
  }
  row.shape.insert(row.shape.begin(), array.type.words() / words);
  array.type = std::move(row);
  return array;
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
    // Unused code might be used within a loop over it.
    if (rehearsing_) return new_object(name.text, name.span, {Type::i32});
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
      Object half = *object;
      half.type = {Type::u16};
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

Checker::Object Checker::element_of(Object array, ExprPtr index) {
  if (const ExprPtr first = std::exchange(array.first, nullptr))
    index = binary(Op::add, convert(index, Type::i32), first, index->span);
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
  const auto found = record.positions.find(member.text);
  if (found != record.positions.end()) return record.fields[found->second];
  std::vector<std::string> names;
  names.reserve(record.fields.size());
  for (const Field& field : record.fields) names.push_back(field.name);
  fail(Code{"unknown-name"}, member.span,
       fmt::format("`{}` has no field `{}`{}", record.name, member.text,
                   did_you_mean(member.text, names)));
}

ExprPtr Checker::address_of(const Object& object, const Span& span) {
  if (object.first)
    return address_of(element_of(object, integer_constant(Type::i32, 0, span)), span);
  Variable& variable = *object.place.variable;
  if (variable.is_index) fail(Code{"type-mismatch"}, span, "the index of a range has no address");
  if (object.call) fail(Code{"type-mismatch"}, span, "the result of a call has no address");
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

/// Works out now where the object is, so that it stays there however often it is used.
void Checker::pin(Object& object, Statements& out) {
  if (const ExprPtr call = std::exchange(object.call, nullptr))
    out.push_back(make({.kind = Stmt::Kind::evaluate, .span = call->span, .value = call}));
  const auto fix = [&](ExprPtr& index) {
    if (index->kind != Expr::Kind::load || !index->place.variable->is_index)
      index = keep(index, out);
  };
  for (Index& index : object.place.indices) fix(index.value);
  if (object.first) fix(object.first);
}

/// Works out a typed value now, and gives the means to read it later.
ExprPtr Checker::keep(const ExprPtr& value, Statements& out) {
  if (value->is_constant()) return value;
  const Span& span = value->span;
  Variable& kept = new_variable("", span, {value->type});
  out.push_back(declaration_of(kept));
  out.push_back(assign(load(kept, span), value, span));
  out.back()->renames = true;
  return load(kept, span);
}

}  // namespace weft::tungsten
