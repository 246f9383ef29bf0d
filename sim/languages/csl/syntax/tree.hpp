// The syntax of a CSL file. Types are values in CSL, and blocks are expressions, so one kind of
// node serves for all.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "languages/csl/syntax/lexer.hpp"

namespace weft::csl {

enum class Sign : std::uint8_t {
  none,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,
  negate,
  complement,
  logical_not,
  address_of,
};

constexpr bool is_comparison(Sign sign) {
  return sign >= Sign::equal && sign <= Sign::greater_equal;
}
constexpr bool is_shift(Sign sign) { return sign == Sign::shift_left || sign == Sign::shift_right; }

struct Node {
  /// Each says what its `parts` are. One in brackets may be absent, and "…" is any number.
  enum class Kind : std::uint8_t {
    absent,
    integer,
    real,
    string,
    name,
    enum_literal,   ///< `.text`
    builtin,        ///< argument…
    call,           ///< function, argument…
    member,         ///< whole; `text` is the member.
    index,          ///< whole, index…
    dereference,    ///< pointer
    unary,          ///< operand
    binary,         ///< left, right
    assignment,     ///< place, value; `sign` is that of `+=` and its kin.
    array_type,     ///< element, length…
    pointer_type,   ///< element
    function_type,  ///< result, parameter…
    record_type,    ///< field…
    enum_type,      ///< [integer type], field…
    field,          ///< [type or value]; `text` is its name, if it has one.
    initializer,    ///< [type], field…
    tensor_access,  ///< element, field…: one for each variable, with its length.
    block,          ///< statement…; here and in loops, `text` is the label.
    if_,            ///< condition, then, [else]
    while_,         ///< condition, [step], body
    for_,           ///< sequence, name, [name of the index], body
    switch_,        ///< value, arm…
    arm,            ///< result, case…; `else` has no case.
    break_,         ///< [value]; `text` is the label.
    continue_,
    return_,    ///< [value]
    comptime,   ///< expression
    layout,     ///< block
    variable,   ///< [type], [value], [link name], [alignment]
    function,   ///< result, [body], [link name], parameter…
    parameter,  ///< type
  };
  enum Flag : std::uint16_t {
    is_const = 1 << 0,
    is_param = 1 << 1,
    is_comptime = 1 << 2,
    is_export = 1 << 3,
    is_extern = 1 << 4,
    is_inline = 1 << 5,
    is_task = 1 << 6,
    is_many = 1 << 7,  ///< `[*]T`
    is_union = 1 << 8,
    is_packed = 1 << 9,
    is_addressed = 1 << 10,  ///< The function has `&` before this variable's name.
    imports = 1 << 11,       ///< The declaration has `@import_module` in it.
    is_noinline = 1 << 12,
  };

  Kind kind = Kind::absent;
  Sign sign = Sign::none;
  std::uint16_t flags = 0;
  int height = 1;  ///< Of the tree from here down.
  Span span;
  std::string text;
  Int integer = 0;
  double real = 0;
  std::vector<Node> parts;

  explicit operator bool() const { return kind != Kind::absent; }
  bool has(Flag flag) const { return (flags & flag) != 0; }
  const Node& operator[](std::size_t part) const { return parts[part]; }
};

inline std::span<const Node> parameters_of(const Node& function) {
  return std::span(function.parts).subspan(3);
}

struct File {
  Source source;
  std::vector<Node> declarations;  ///< Variables, functions, and `comptime` and `layout` blocks.
  std::unordered_map<std::string, int> index_of;  ///< Of those with names.
};

/// Throws Error at the first mistake.
File parse(const Source& source);

}  // namespace weft::csl
