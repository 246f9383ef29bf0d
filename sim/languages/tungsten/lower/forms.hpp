// The forms of expression that one instruction or one operand can take whole.
//
// The tree has a node for each operator, but an instruction can do more than one thing: it can
// multiply and add, an operand can read a value as a narrower type, and an element's subscript is a
// whole sum of products. This file finds those forms in a tree. The last is the subtle one. In a
// loop over `j`, the index of
//
//     m[(i - 1) * pitch + j + 2]        has the affine form        2 + i × pitch − pitch + j
//
// which shows that only the term `j` varies, and by a fixed stride. That lets the loop be a vector
// instruction, or else lets the other terms be worked out before it. A form is summed in 32
// bits and wraps there, so 32-bit arithmetic can be taken apart, but 16-bit arithmetic cannot.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "languages/tungsten/assign/memory.hpp"
#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// What a loop may change from one pass to the next.
class Changes {
 public:
  /// Outside any loop, nothing changes.
  Changes() = default;
  Changes(const Stmt& loop, const MemoryMap& memory);

  bool affect(const Expr& expression) const;

 private:
  bool touch(const Variable& variable) const;

  const MemoryMap* memory_ = nullptr;
  std::set<const Variable*> written_;
  std::set<const Variable*> moved_;
  /// For the start of each written variable in memory, the furthest end of those up to it.
  std::map<std::int32_t, std::int32_t> reach_;
  // An array that moves is taken to lie over every array and record. Whether it lies over a scalar
  // is left to the run: see tree/overlap.hpp.
  bool writes_aggregate_ = false;
  bool writes_moving_ = false;
};

/// One instruction's worth of an expression.
struct Operation {
  Op op = Op::move;
  Type type = Type::raw;
  std::vector<ExprPtr> sources;  ///< a, b and c.
  std::size_t first = 0;         ///< The source that is written first; the others follow in turn.
};
/// Anything but an operation is a move.
Operation operation_of(const ExprPtr& value);

/// The type to give an operand that holds `held` so that it reads as `wanted`, if one will do.
std::optional<Type> view_as(Type held, Type wanted, bool is_fifo);

/// Whether two expressions are written alike and have no effects.
bool same(const ExprPtr& a, const ExprPtr& b);

/// coefficient × first × second, where `second` may be null.
struct Product {
  std::int64_t coefficient = 1;
  ExprPtr first;
  ExprPtr second;

  friend bool operator==(const Product& a, const Product& b) {
    return a.coefficient == b.coefficient && same(a.first, b.first) && same(a.second, b.second);
  }
};

struct Affine {
  std::int64_t constant = 0;
  std::vector<Product> terms;
};

/// Splits an index into terms as far as no wrapping can tell. Where just one side of a product
/// varies, it is multiplied out, and the varying factor of each term comes first.
Affine affine_form(const ExprPtr& index, const Changes& changes);

}  // namespace weft::tungsten
