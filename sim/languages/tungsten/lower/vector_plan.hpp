// Decides whether a nest of loops is one vector instruction.
//
// The core can repeat one arithmetic instruction over up to four nested ranges, while each operand
// stays put, walks through memory at fixed strides, or is a queue. Tungsten has no syntax for that:
// a user writes loops, and the plan tests whether they have that pattern.
//
//     ∀i ∀j  a[i][j] = b[i][j + 1] * x + s[];    one multiply-add: two walks, a scalar, a queue
//     ∀i     a[i] = b[i] + c[i] + x;             two operations, so a scalar loop
//     ∀i     a[n[i]] = 0;                        no fixed stride, so a scalar loop
//
// The values are the same either way, but the cycles differ severalfold. So the plan also keeps the
// first obstacle that it meets, in the user's words, for the `scalar-loop` note.
#pragma once

#include <string>
#include <vector>

#include "languages/link/pricing/facts.hpp"
#include "languages/tungsten/assign/memory.hpp"
#include "languages/tungsten/lower/forms.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

class VectorPlan {
 public:
  VectorPlan(const Stmt& loop, const MemoryMap& memory, const MachineSpec& machine);

  /// Whether the nest holds just one assignment. If not, nothing below has a meaning.
  bool has_one_assignment() const { return body_->kind == Stmt::Kind::assign; }
  /// Why it is no vector instruction; empty if it is one.
  const std::string& obstacle() const { return obstacle_; }

  const std::vector<const Stmt*>& loops() const { return loops_; }
  const Stmt& body() const { return *body_; }
  const Operation& operation() const { return operation_; }
  const Changes& changes() const { return changes_; }
  /// Whether the source is one value for the whole loop, and can be worked out before it.
  bool is_scalar(const Expr& source) const;
  /// Whether something that is worked out before the loop may fault, although the loop is empty.
  bool prelude_may_fault() const;
  /// What the instruction reads only as it starts, and so must not write.
  Variables read_once() const;
  /// Whether the source is the target, and stays put along a row: the total of a sum.
  bool is_total(const ExprPtr& source) const;
  linking::Facts facts() const;

 private:
  std::string find_obstacle() const;
  std::string operand_obstacle(const Expr& operand) const;
  std::string index_obstacle(const ExprPtr& index) const;
  bool is_own_index(const Expr& value) const;

  const MemoryMap& memory_;
  const MachineSpec& machine_;
  std::vector<const Stmt*> loops_;  ///< Outermost first.
  const Stmt* body_;
  Changes changes_;
  Operation operation_;
  std::string obstacle_;
};

}  // namespace weft::tungsten
