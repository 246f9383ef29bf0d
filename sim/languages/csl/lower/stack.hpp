// A stack, for the kernels that need one.
//
// As a rule a function's registers and local arrays have fixed addresses. That fails in two cases.
// A call may come back to its caller, which must then keep its registers and have new arrays. Or
// the arrays of all functions together may not fit. Each shows only when the whole kernel has been
// compiled, so the kernel is then compiled again with a StackPlan.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "image/kernel.hpp"
#include "languages/csl/values/value.hpp"

namespace weft::csl {

class Unit;
struct Instance;

struct StackPlan {
  std::set<const Node*> recursive_calls;
  std::set<const Node*> recursive_functions;
  bool takes_all_arrays = false;
};

struct Stack {
  /// What one call of a function has there.
  struct Share {
    Operand start;
    const Instance* owner = nullptr;  ///< Null for a task.
    std::int64_t taken = 0;           ///< Bytes, where the walk is,
    std::int64_t bytes = 0;           ///< and at most.
    std::vector<const Instance*> callees;
  };
  StackPlan plan;
  Share* share = nullptr;  ///< Of the function that is being compiled, if it has one.
  std::deque<Share> shares;
};

/// Adds the recursion of a kernel that has been compiled. Returns false if that adds nothing.
bool plan_for_recursion(const Unit& unit, StackPlan& plan);

/// Emits the `body` of a function, with a share of the stack if the plan gives it one.
void with_share_of_stack(Unit& unit, const Node& function, const std::function<void()>& body);
/// Puts a local in the share at hand.
void place_on_stack(Unit& unit, Variable& variable);
/// Emits `call`, and if the node at hand is a recursive call, what keeps the caller's registers.
void keeping_registers(Unit& unit, const std::function<void()>& call);

/// Gives the stack its memory, from what the finished kernel of this unit has left.
void reserve_stack(Unit& unit, Kernel& kernel);

}  // namespace weft::csl
