// What an expression stands for before anything reads it: a value, storage, or a channel.
#pragma once

#include <optional>
#include <variant>

#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// A variable, or a part of one: `m[i]`, `p.x`.
struct Object {
  Place place;
  DataType type;
  bool read_only = false;
  ExprPtr first;  ///< Of an array that is passed as `&a[i]`: the row that its index 0 means.
  ExprPtr call;   ///< The call whose result this is, if that has yet to run.
};

/// What is read with `[]`: a socket, a FIFO, an iterator or a stream.
struct Channel {
  Operand operand;
  std::optional<Type> type;
  Variable* array = nullptr;  ///< What an iterator walks.
  bool read_only = false;     ///< That array is const.

  bool is_iterator() const { return array != nullptr; }
  bool is_stream() const { return operand.kind == Operand::Kind::descriptor && !is_iterator(); }
};

using Meaning = std::variant<ExprPtr, Object, Channel>;

/// Whether it can be copied whole into an object of this type.
bool is_a(const Meaning& meaning, const DataType& type);
Object element_of(Object array, ExprPtr index);
/// The same words as an array of other rows.
Object with_rows(Object array, DataType row);
Object field_of(Object record, const Field& field);
ExprPtr address_of(const Object& object, const Span& span);
ExprPtr read(const Channel& channel, const Span& span);
/// For a copy to or from an object that has a `first`.
[[noreturn]] void refuse_whole_part(const Span& span);

}  // namespace weft::tungsten
