// The builtins. Each file here has a table of those on one subject.
#pragma once

#include <span>

#include "languages/csl/evaluate/evaluate.hpp"

namespace weft::csl {

Value evaluate_builtin(Unit& unit, const Node& node, const Type* hint);

struct Queue {
  Side side = Side::input;
  int number = 0;
};

/// One use of a builtin. Its arguments are worked out as they are asked for, so each only once.
struct Use {
  Unit& unit;
  const Node& node;
  const Type* hint = nullptr;

  std::size_t count() const { return node.parts.size(); }
  Value value(std::size_t i, const Type* wanted = nullptr) const {
    return evaluate(unit, node[i], wanted);
  }
  Value known(std::size_t i) const { return evaluate_known(unit, node[i]); }
  Value as(std::size_t i, const Type* type) const { return evaluate_as(unit, node[i], type); }
  const Type* type(std::size_t i) const { return evaluate_type(unit, node[i]); }
  std::string string(std::size_t i) const { return evaluate_string(unit, node[i]); }
  int integer(std::size_t i, int least, int most) const {
    return static_cast<int>(evaluate_integer(unit, node[i], least, most));
  }
  /// A struct, which is empty if the argument is left out.
  Value record(std::size_t i) const;
  /// The number of a handle of this type, which must be known.
  int handle(std::size_t i, const Type* type) const;
  Queue queue(std::size_t i) const;
  Function function(std::size_t i) const;
  const Type* array_type(std::size_t i) const;

  /// Fails unless this is a top-level `comptime` block.
  void require_start() const;
};

struct Builtin {
  std::string_view name;
  std::size_t least = 0;  ///< Arguments.
  std::size_t most = 0;
  Value (*evaluate)(const Use& use) = nullptr;
};
inline constexpr std::size_t any_number = 1000;

std::span<const Builtin> general_builtins();
std::span<const Builtin> layout_builtins();
std::span<const Builtin> task_builtins();
std::span<const Builtin> host_builtins();
std::span<const Builtin> register_builtins();
std::span<const Builtin> descriptor_builtins();
std::span<const Builtin> fifo_builtins();
std::span<const Builtin> dsr_builtins();
std::span<const Builtin> operation_builtins();
std::span<const Builtin> map_builtins();
/// Those whose names start with `@__`, which only Weft's libraries may use.
std::span<const Builtin> library_builtins();

// What several of the files share.

/// Does it now or, in a `comptime` block, leaves it for the start of the run.
void now_or_at_start(Unit& unit, std::function<void()> action);
/// The index of the task that an id, a color, a queue or a task's own name stands for.
Value task_index(Unit& unit, const Value& task);
/// The word for `.activate`, `.unblock` or `.terminate` in a struct, if it has one of them.
std::optional<Value> action_in(Unit& unit, const Value& settings);
/// A length of a DSD or a FIFO, as a word.
Value length_word(Unit& unit, const Value& length);
/// Weft packs a struct only for `@bitcast`. So this fails for a type whose layout in memory would
/// show that.
void refuse_packed(const Unit& unit, const Type* type);
/// In words.
std::int32_t address_of_dsr(Unit& unit, const Value& dsr);
/// The long descriptor that a DSR holds.
Place place_of_dsr(Unit& unit, const Value& dsr);
bool is_dsr(const Type* type);
/// Whether it is a DSD, a FIFO or a DSR.
bool is_vector(const Unit& unit, const Value& value);

}  // namespace weft::csl
