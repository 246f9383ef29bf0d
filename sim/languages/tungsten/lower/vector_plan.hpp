// Decides whether a nest of loops is one vector instruction, and what that instruction costs.
#pragma once

#include <string>
#include <vector>

#include "languages/tungsten/assign/memory.hpp"
#include "languages/tungsten/check/tree.hpp"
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
  const Step& step() const { return step_; }
  const Changes& changes() const { return changes_; }
  /// Whether the source is one value for the whole loop, and can be worked out before it.
  bool is_scalar(const Expr& source) const;
  /// Whether something that is worked out before the loop may fault, although the loop is empty.
  bool prelude_may_fault() const;

  /// Sets the instruction's cycles and those of its loop.
  void price(Instruction& instruction, VectorLoop& loop) const;

 private:
  std::string find_obstacle() const;
  std::string operand_obstacle(const Expr& operand) const;
  std::string index_obstacle(const ExprPtr& index) const;
  bool is_own_index(const Expr& value) const;
  bool is_dot() const;
  int rate() const;
  bool may_clash() const;
  bool has_long_rows() const;

  const MemoryMap& memory_;
  const MachineSpec& machine_;
  std::vector<const Stmt*> loops_;  ///< Outermost first.
  const Stmt* body_;
  Changes changes_;
  Step step_;
  std::string obstacle_;
};

/// Whether the operation costs `scalar.divide`. Dividing by a constant is a multiplication.
bool is_slow(const Step& step);

}  // namespace weft::tungsten
