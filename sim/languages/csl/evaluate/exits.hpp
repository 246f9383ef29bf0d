// Leaving a block, a loop or a function, and meeting again after a branch.
//
// A jump that is certain to be taken emits nothing. The walk only notes its value at the exit, and
// passes over what is left until it gets there. So a loop at compile time, or the `return` of an
// inline function, keeps what the compiler knows. Any other jump is emitted, and leads to a stub
// that is written once all are known: only then is it clear which type their values have in common.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

/// An exit that jumps can name for as long as it lives.
class OpenExit {
 public:
  OpenExit(Unit& unit, Exit::Kind kind, std::string_view label, const Type* hint);
  OpenExit(const OpenExit&) = delete;
  OpenExit& operator=(const OpenExit&) = delete;
  ~OpenExit() { unit_.frame->exits.pop_back(); }

  /// Goes there with a jump, unless this place is never reached.
  void jump(const Value& value);
  /// The walk has come to the exit, with this value if it fell through. Returns the value from here
  /// on.
  Value meet(const Value& fallen);

 private:
  Unit& unit_;
  Exit exit_;
};

/// All but the first so many, and any in which a value is on its way to an exit that is open.
void release_temporaries(Unit& unit, std::size_t kept);
/// Likewise for the bytes of the share of the stack, which the function must have.
void release_stack(Unit& unit, std::int64_t kept);

/// `break`, `continue` or `return`.
Value evaluate_jump(Unit& unit, const Node& node);

/// Emits a jump for when a condition has this outcome. If it is known, returns it and emits
/// nothing.
std::optional<bool> branch(Unit& unit, const Node& condition, bool outcome, Label label);

}  // namespace weft::csl
