// A layout as it was written, with its includes spliced in. Every statement is an expression.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/interner.hpp"
#include "languages/link/route_pattern.hpp"
#include "languages/paint/parse/lexer.hpp"

namespace weft::paint {

using linking::RoutePattern;

/// Indexes Program::spellings.
using Spelling = std::uint32_t;

enum class Operator : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  modulo,
  shift_left,
  shift_right,
  bit_and,
  bit_xor,
  bit_or,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
};

struct Expr {
  enum class Kind : std::uint8_t {
    number,
    quoted,       ///< The name `word`.
    route,        ///< `route`
    bindings,     ///< Its operands are each a `binding`.
    binding,      ///< `word` : operand
    list,         ///< Its operands are the items.
    item,         ///< Of the first operand, at the place that the second gives.
    hole,         ///< `@word`
    variable,     ///< `word`
    binary,       ///< `op` on two operands. A unary minus subtracts from 0, and `~x` is `-1 ^ x`.
    logical_not,  ///< Of one operand.
    logical_and,
    logical_or,
    call,    ///< Of the function `word`.
    let,     ///< Binds `word` to its operand in the innermost block.
    assign,  ///< Changes the nearest `word`.
    param,   ///< Declares `word`; its operand, if any, is the default.
    block,
    choice,  ///< A condition, and one arm or two.
    loop,    ///< `word` runs from the first operand up to the second; the third is the body.
    each,    ///< `word` takes each item of the first operand; the second is the body.
  };
  Kind kind = Kind::number;
  Operator op = Operator::add;
  Spelling word = 0;
  std::vector<const Expr*> operands;
  Number number;
  const RoutePattern* route = nullptr;
  Span span;
  std::size_t index = 0;  ///< Into Program::expressions.

  bool mentions_variable() const { return kind == Kind::variable || kind == Kind::param; }
  bool is_loop() const { return kind == Kind::loop || kind == Kind::each; }
  bool stores(Spelling name) const {
    return (kind == Kind::let || kind == Kind::assign) && word == name;
  }
};

struct Function {
  Spelling name = 0;
  std::vector<Spelling> parameters;
  const Expr* body = nullptr;
  Span span;  ///< Of its name.
};

struct Program {
  Source source;
  std::vector<const Expr*> statements;
  std::vector<Function> functions;  ///< Their names are distinct.
  Interner<std::string> spellings;
  // What the pointers above point into.
  std::deque<Expr> expressions;
  std::deque<RoutePattern> routes;
};

}  // namespace weft::paint
