// The state of compiling one kernel, or of running the layout.
//
// There is one walk over the syntax for both times. It works out what it can, and emits
// instructions for the rest. So `a + 1` gives a number if `a` is known, and otherwise the register
// into which it has emitted an addition. In a comptime context nothing may be emitted, and
// everything must be known.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "languages/csl/evaluate/program.hpp"
#include "languages/csl/limits.hpp"
#include "languages/csl/lower/builder.hpp"
#include "languages/csl/lower/resources.hpp"
#include "languages/csl/lower/stack.hpp"

namespace weft::csl {

/// Gives a variable a value for as long as it lives.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, std::type_identity_t<T> value)
      : variable_(variable), before_(std::exchange(variable, value)) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

/// One import of a file. Its globals are worked out when they are first needed.
struct Module {
  struct Global {
    std::shared_ptr<Variable> variable;
    std::optional<Value> function;
    bool is_started = false;
  };
  const File* file = nullptr;
  Value params;        ///< A struct.
  std::string prefix;  ///< Of the names of its symbols.
  const Module* importer = nullptr;
  Span imported_at;
  std::vector<Global> globals{file->declarations.size()};
};

/// Where `break`, `continue` or `return` leads, or the arms of a branch meet. See exits.hpp.
struct Exit {
  enum class Kind : std::uint8_t { block, loop, pass, function };
  struct Arrival {
    Value value;
    Label label{};
  };
  Kind kind = Kind::block;
  std::string_view label;
  const Type* hint = nullptr;
  int branch_depth = 0;
  std::size_t kept_temporaries = 0;  ///< A value on its way here may lie in these,
  bool keeps_memory = false;         ///< or in memory.
  std::optional<Value> certain;      ///< The compiler knows that it is taken, with this value.
  std::vector<Arrival> arrivals;     ///< The jumps to it that the run may take.
};

/// A function that is compiled once for each set of compile-time arguments.
struct Instance {
  Function function;
  std::vector<Value> arguments;                  ///< Each is known, or else only its type counts.
  std::vector<std::optional<Place>> parameters;  ///< For those that the run passes.
  std::optional<Place> result;
  Operand return_to;
  Label entry{};
  std::vector<Note> origin;  ///< How it came to be called, for messages.
  std::vector<std::pair<const Instance*, const Node*>> callees;  ///< Each with its call.
};

/// A function that has an address.
struct Pointee {
  Function function;
  Label entry{};
  int index = 0;  ///< In the jump table.
};

/// A call that is being evaluated, or the top level of a module.
struct Frame {
  Module* module = nullptr;
  const Frame* caller = nullptr;
  const Node* function = nullptr;  ///< Or the global that is being worked out.
  const Node* called_at = nullptr;
  Instance* instance = nullptr;  ///< If this is its body.
  std::vector<std::shared_ptr<Variable>> locals;
  std::vector<Exit*> exits;
};

class Unit {
 public:
  explicit Unit(Program& whole) : program(whole), types(whole.types) {}
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;

  Program& program;
  Types& types;
  bool is_layout = false;
  Stack stack;

  // Where the walk is.
  Frame* frame = nullptr;
  const Node* at = nullptr;
  /// The user's call, while a library's function is expanded in place. Its code is counted there.
  const Node* library_call = nullptr;
  Instance* instance = nullptr;
  bool is_comptime = true;
  bool has_started = false;  ///< The `comptime` blocks are done, and the tasks are being emitted.
  bool is_reachable = true;
  int branch_depth = 0;  ///< Of branches and loops that the run decides.
  int depth = 0;
  std::int64_t steps_left = max_steps;

  // What it has found.
  std::deque<Module> modules;
  std::size_t started_modules = 0;
  std::map<const Module*, Module> adopted;  ///< Its own copies of the layout's, which params name.
  std::map<std::string, std::pair<Module*, int>> linked;  ///< What is declared `export`.
  std::deque<Instance> instances;
  /// A call through a pointer is a call of one of these, which stands for every function of a type.
  std::map<const Type*, Instance> conventions;
  std::vector<Pointee> pointed_at;
  std::map<std::shared_ptr<Variable>, std::int32_t> addresses;  ///< Bytes; negative in registers.
  Resources resources;
  Builder builder;

  /// The user's own place that the walk has come to, or come from.
  const Span& site() const { return (library_call != nullptr ? library_call : at)->span; }
  /// The builder, ready to emit. Fails in a comptime context.
  Builder& code();
  /// Counts a pass of a loop, or a call; or other work that takes about as long as so many.
  void step(std::int64_t steps = 1);

  Value none() const { return {types.void_}; }
  Value truth(bool holds) const { return {types.boolean, Int{holds}}; }
  Value number(Int integer) const { return {types.comptime_int, integer}; }
  Value word(Int integer) const { return {types.u16, integer & 0xffff}; }
  Value text(std::string bytes) const;

  /// At the node at hand, with the calls and imports that led there.
  Diagnostic placed(Diagnostic diagnostic) const;
  std::vector<Note> chain() const;

  template <class... Parts>
  [[noreturn]] void fail(Code code, fmt::format_string<Parts...> message, Parts&&... parts) const {
    throw Error(placed(error(code, at->span, fmt::format(message, std::forward<Parts>(parts)...))));
  }
  template <class... Parts>
  void warn(Code code, fmt::format_string<Parts...> message, Parts&&... parts) {
    program.warn(warning(code, site(), fmt::format(message, std::forward<Parts>(parts)...)));
  }
  [[noreturn]] void expected(std::string_view what, const Value& found) const;
};

}  // namespace weft::csl
