// Expands a call in place. A function is checked afresh at each call, with that call's constants,
// arrays and sockets, much as a C++ template is instantiated.
#pragma once

#include <optional>
#include <vector>

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

/// The `return`s of the function that is being expanded.
struct Returns {
  const ast::Function* function = nullptr;
  Statements exits;
  std::optional<Object> aggregate;  ///< Takes what is returned, if that is no scalar.
};

class CallExpander : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  /// A value, or the object in which a function leaves its struct or array.
  Meaning call(const ast::Expr& expression);
  /// Without `->`, the first `return` says whether the result is a struct or an array.
  StmtPtr check_return(const ast::Stmt& statement);
  /// Checks a function that nothing calls, with arguments of which only the types are known.
  void dry_run(const Callable& callable);

 private:
  Meaning expand(const ast::Function& function, Statements steps,
                 std::vector<const Variable*> arrays, const Span& span);
  Meaning argument_for(const ast::Declarator& parameter, const ast::Expr& argument);
  Meaning pass(const ast::Function& function, const ast::Declaration& parameter,
               const Meaning& argument, bool rests_on_call, const Span& span, Statements& out);
  Object pass_array(const ast::Declaration& parameter, Object argument, const Span& span);
  Variable* settle_result(const ast::Function& function, const Statements& returns);
  Meaning stand_in(const ast::Declaration& parameter);

  std::vector<const ast::Function*> active_;  ///< Those being expanded, outermost first.
};

/// Throws Error unless the call has so many.
void require_arguments(const ast::Expr& call, std::size_t count);

}  // namespace weft::tungsten
