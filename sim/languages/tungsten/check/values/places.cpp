#include "languages/tungsten/check/values/places.hpp"

#include <fmt/core.h>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

namespace {

/// The array of `element`, which is written `array[index]`.
Object array_in(Meaning meaning, const ast::Expr& element) {
  auto* object = std::get_if<Object>(&meaning);
  if (object != nullptr && !object->type.shape.empty()) return std::move(*object);
  const std::string_view name = element.operands[0]->span.text();
  fail(Code{"type-mismatch"}, element.span,
       std::holds_alternative<Channel>(meaning)
           ? fmt::format("a socket or FIFO takes no index; write `{}[]`", name)
           : fmt::format("`{}` is not an array, so it takes no index", name));
}

}  // namespace

const Field& field_named(const Record& record, const ast::Expr& member) {
  const auto found = record.positions.find(member.text);
  if (found != record.positions.end()) return record.fields[found->second];
  std::vector<std::string> names;
  names.reserve(record.fields.size());
  for (const Field& field : record.fields) names.push_back(field.name);
  fail(Code{"unknown-name"}, member.span, "`{}` has no field `{}`{}", record.name, member.text,
       did_you_mean(member.text, names));
}

Meaning PlaceChecker::resolve(const ast::Expr& expression) {
  const AstExpr form = expression.kind;
  if (form != AstExpr::name && form != AstExpr::member && form != AstExpr::index &&
      form != AstExpr::call)
    return expressions_.value_of(expression);
  const Nesting nesting = builder_.descend(expression.span);
  if (form == AstExpr::name) return resolve_name(expression);
  if (form == AstExpr::member) return resolve_member(expression);
  if (form == AstExpr::call) return calls_.call(expression);
  Object array = array_in(resolve(*expression.operands[0]), expression);
  return element_of(std::move(array), index_of(expression));
}

ExprPtr PlaceChecker::index_of(const ast::Expr& element) {
  const ExprPtr index = expressions_.index_value(*element.operands[1]);
  builder_.warn_if_wrapped(*index, Type::i32);
  return as_index(index);
}

Meaning PlaceChecker::resolve_target(const ast::Expr& target) {
  if (target.kind == AstExpr::cast && target.operands[0]->kind == AstExpr::channel)
    return typed_send(target);
  if (target.kind == AstExpr::channel) {
    const Nesting nesting = builder_.descend(target.span);
    const Channel channel = channel_of(*target.operands[0]);
    if (!channel.read_only) return read(channel, target.span);
    fail(Code{"not-assignable"}, target.span, "`{}` is const, so it cannot be assigned",
         channel.array->name);
  }
  Meaning meaning = resolve(target);
  const auto* object = std::get_if<Object>(&meaning);
  if (object != nullptr && object->call)
    fail(Code{"not-assignable"}, target.span, "the result of a call cannot be assigned");
  if (object != nullptr && object->read_only) {
    fail(Code{"not-assignable"}, target.span, "`{}` is {}, so it cannot be assigned",
         target.span.text(), object->place.variable->is_index ? "the index of a range" : "const");
  }
  return meaning;
}

/// `TYPE:s[]` sends as a socket of that type would. `wv` is no type, and sends the bits.
ExprPtr PlaceChecker::typed_send(const ast::Expr& target) {
  Channel channel = channel_of(*target.operands[0]->operands[0]);
  if (channel.operand.kind != Operand::Kind::socket)
    fail(Code{"type-mismatch"}, target.span, "a type stands only before a socket");
  channel.type = types_.scalar_type(target.text, target.span);
  if (channel.type == Type::raw) channel.type.reset();
  return read(channel, target.span);
}

ExprPtr PlaceChecker::scalar_target(const ast::Expr& target) {
  return builder_.target_of(resolve_target(target), target.span);
}

Object PlaceChecker::object_of(const ast::Expr& expression) {
  const bool addressed = expression.kind == AstExpr::unary && expression.text == "&";
  Meaning meaning = resolve(addressed ? *expression.operands[0] : expression);
  if (auto* object = std::get_if<Object>(&meaning)) return std::move(*object);
  fail(Code{"type-mismatch"}, expression.span, "a variable is needed here");
}

Channel PlaceChecker::channel_of(const ast::Expr& expression) {
  const Meaning meaning = resolve(expression);
  if (const auto* channel = std::get_if<Channel>(&meaning)) return *channel;
  fail(Code{"type-mismatch"}, expression.span, "`{}` is not a socket, FIFO, iterator or stream",
       expression.span.text());
}

Object PlaceChecker::counted_from(const ast::Expr& element) {
  const Nesting nesting = builder_.descend(element.span);
  const ast::Expr& written = *element.operands[0];
  Object array;
  if (written.kind == AstExpr::index) {
    array = counted_from(written);
    const DataType row = array_in(Object{.type = array.type.row()}, element).type;
    array = with_rows(std::move(array), row.row());
  } else {
    array = array_in(resolve(written), element);
  }
  const ExprPtr index = convert(index_of(element), Type::i32);
  array.first = array.first ? binary(Op::add, array.first, index, element.span) : index;
  if (array.first->exact == 0) array.first = nullptr;
  return array;
}

Meaning PlaceChecker::resolve_name(const ast::Expr& name) {
  const Entity& entity = scopes_.require(Space::value, name.text, name.span);
  const auto* meaning = std::get_if<Meaning>(&entity);
  if (const auto* constant = std::get_if<ExprPtr>(meaning)) {
    Expr here = **constant;
    here.span = name.span;
    return finish(std::move(here));
  }
  const auto* range = std::get_if<NamedRange>(&entity);
  if (range == nullptr) return *meaning;
  if (range->index == nullptr) {
    // Unused code might be used within a loop over it.
    if (usage_.in_dry_run) return builder_.new_object(name.text, name.span, {Type::i32});
    fail(Code{"range-outside-loop"}, name.span,
         "range `{0}` has a value only within a loop over it; put `∀{0}` before the statement",
         name.text);
  }
  return Object{{.variable = range->index}, {Type::i32}, true};
}

Meaning PlaceChecker::resolve_member(const ast::Expr& member) {
  const Span& span = member.span;
  const Meaning whole = resolve(*member.operands[0]);
  const auto* object = std::get_if<Object>(&whole);
  if (object != nullptr && object->type.shape.empty() && object->type.record != nullptr) {
    return field_of(*object, field_named(*object->type.record, member));
  }
  if (object != nullptr && member.text == "base") return address_of(*object, span);

  const bool high = member.text == "high";
  if (high || member.text == "low") {
    const ExprPtr value = settle(builder_.scalar_of(whole, member.operands[0]->span));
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
  fail(Code{"type-mismatch"}, span, "`{}` has no field `{}`", member.operands[0]->span.text(),
       member.text);
}

}  // namespace weft::tungsten
