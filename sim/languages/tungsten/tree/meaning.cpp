#include "languages/tungsten/tree/meaning.hpp"

#include <algorithm>
#include <utility>

#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {

bool is_a(const Meaning& meaning, const DataType& type) {
  if (std::holds_alternative<Channel>(meaning)) return type.is_descriptor();
  const auto* object = std::get_if<Object>(&meaning);
  return object != nullptr && object->type == type;
}

Object element_of(Object array, ExprPtr index) {
  if (const ExprPtr first = std::exchange(array.first, nullptr))
    index = binary(Op::add, convert(index, Type::i32), first, index->span);
  const std::int32_t bound = array.type.shape[0];
  array.type = array.type.row();
  const std::int32_t stride = array.type.words();
  if (index->is_constant() && index->held() >= 0 && index->held() < bound) {
    array.place.offset += static_cast<std::int32_t>(index->held()) * stride;
  } else {
    array.place.indices.push_back({index, bound, stride});
  }
  return array;
}

Object with_rows(Object array, DataType row) {
  const std::int32_t words = std::max(row.words(), 1);
  if (const ExprPtr first = array.first) {
    const ExprPtr split = bare_number(array.type.row().words() / words, first->span);
    array.first = binary(Op::multiply, first, split, first->span);
  }
  row.shape.insert(row.shape.begin(), array.type.words() / words);
  array.type = std::move(row);
  return array;
}

Object field_of(Object record, const Field& field) {
  record.place.in_struct |= !record.type.record->is_union;
  record.place.offset += field.offset;
  record.type = field.type;
  return record;
}

ExprPtr address_of(const Object& object, const Span& span) {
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

ExprPtr read(const Channel& channel, const Span& span) {
  const Type type = channel.type.value_or(Type::raw);
  return finish({.kind = Expr::Kind::channel,
                 .type = type,
                 .span = span,
                 .place = {.variable = channel.array},
                 .channel = {channel.operand.kind, type, channel.operand.value},
                 .untyped = !channel.type});
}

void refuse_whole_part(const Span& span) {
  fail(Code{"bad-size"}, span,
       "an array that is passed as `&a[i]` has no size; copy it with a loop");
}

}  // namespace weft::tungsten
