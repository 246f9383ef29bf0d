// The shapes of expressions that the instruction set takes whole: multiply-adds, free changes of
// type, and indices that are sums of products.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "languages/tungsten/assign/memory.hpp"
#include "languages/tungsten/check/tree.hpp"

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
  // An array that moves may lie over any array or record.
  bool writes_aggregate_ = false;
  bool writes_moving_ = false;
};

/// One instruction's worth of an expression.
struct Step {
  Op op = Op::move;
  Type type = Type::raw;
  std::vector<ExprPtr> sources;  ///< a, b and c.
  std::size_t first = 0;         ///< The source that is written first; the others follow in turn.
};
/// Anything but an operation is a move.
Step step_of(const ExprPtr& value);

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
