// What each name means while a layout is evaluated: a local of the running function, a file-level
// `let`, or else a parameter. Every look-up takes constant time.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "languages/paint/evaluate/lists.hpp"
#include "languages/paint/paint.hpp"

namespace weft::paint {

class Variables {
 public:
  /// Adds the words among the parameters' values to the program's spellings. Throws Error for a
  /// parameter that the program never mentions, unless `lenient`.
  Variables(Program& program, const Parameters& parameters, bool lenient, Lists& lists);

  /// Throws Error if nothing binds the variable.
  const Value& read(const Expr& variable) {
    const Value* const value = find(variable.word);
    return value != nullptr ? *value : read_parameter(variable);
  }
  /// What was given as NAME=VALUE, or null.
  const Value* given(Spelling name);

  /// Makes a new variable in the innermost scope.
  void bind(Spelling name, const Value& value);
  /// Changes the variable that `read` would find, or makes one.
  void assign(Spelling name, const Value& value);

  /// What leaving a scope goes back to.
  struct Scope {
    std::size_t locals = 0;
    std::size_t frame = 0;
  };
  Scope enter_block();
  /// Also hides the caller's locals.
  Scope enter_function();
  void leave(Scope scope);

  /// Once the layout has run, throws Error for a given name that it binds wherever it uses it.
  /// If lenient, gives a warning for each unused parameter instead.
  std::vector<Diagnostic> check_parameters();

 private:
  /// Everything that one spelling stands for.
  struct Meanings {
    std::size_t local = 0;  ///< The innermost, counted from 1; 0 for none.
    std::optional<Value> global;
    std::optional<Value> given;
    std::optional<Value> predefined;
    bool given_was_read = false;
  };
  struct Local {
    Spelling name = 0;
    std::size_t hidden = 0;  ///< The `Meanings::local` that it replaced.
    Value value;
  };

  Value* find(Spelling name) {
    Meanings& meanings = meanings_[name];
    if (meanings.local > frame_) return &locals_[meanings.local - 1].value;
    return meanings.global ? &*meanings.global : nullptr;
  }
  const Value& read_parameter(const Expr& variable);
  void report_unused(const std::string& name, const Span& where, std::string_view hint);

  const Program& program_;
  bool lenient_;
  std::vector<Diagnostic> warnings_;
  std::vector<Meanings> meanings_;  ///< By spelling.
  std::vector<Local> locals_;
  std::size_t frame_ = 0;  ///< How many locals belong to callers.
  int open_scopes_ = 0;
};

}  // namespace weft::paint
