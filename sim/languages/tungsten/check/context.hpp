// What the parts of the checker share. They call one another as the grammar's rules do (a size is
// an expression, which may be a call, whose body declares an array), so each is declared here.
#pragma once

#include <set>
#include <variant>
#include <vector>

#include "languages/tungsten/parse/ast.hpp"
#include "languages/tungsten/tree/builder.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

class FileChecker;
struct Postponed;
struct Returns;
struct Scope;
struct Nest;
struct Summing;

/// A range that `let` names. Its bounds are checked at each loop over it, in the scope of the
/// `let`.
struct NamedRange {
  const ast::Range* range = nullptr;
  Scope* scope = nullptr;
  Variable* index = nullptr;  ///< Set within a loop over it.
};

struct Callable {
  const ast::Function* function = nullptr;
  Scope* scope = nullptr;
};

/// Where `break`, `return` and `∑` may lead from the statement that is being checked.
struct Surroundings {
  bool in_loop = false;
  bool in_branch = false;  ///< Of a `parallel`.
  Returns* returns = nullptr;
  Summing* summing = nullptr;
  Postponed* postponed = nullptr;
};

/// Functions and named ranges are checked where they are used, which may be nowhere. This keeps
/// track of them, since a mistake in one is an error all the same.
class Usage {
 public:
  struct Declared {
    const void* written = nullptr;  ///< Its node in the AST.
    std::variant<Callable, NamedRange> code;
  };

  explicit Usage(Source source) : source_(std::move(source)) {}

  /// An import is exempt: its functions may need names that only some of its users declare.
  void declare(const void* written, const Span& span, std::variant<Callable, NamedRange> code) {
    if (span.file == source_ && seen_.insert(written).second) declared.push_back({written, code});
  }
  void use(const void* written) { used_.insert(written); }
  bool is_used(const void* written) const { return used_.contains(written); }

  std::vector<Declared> declared;  ///< In the order in which they were met.
  bool in_dry_run = false;         ///< The code that is being checked never runs.

 private:
  Source source_;
  std::set<const void*> seen_;
  std::set<const void*> used_;
};

/// Gives each part of the checker the others. A part keeps its own state private, and offers only
/// the rules that are its job.
class CheckerPart {
 public:
  explicit CheckerPart(FileChecker& file);

 protected:
  const ast::Program& program_;
  const MachineSpec& machine_;
  Surroundings& around_;
  Usage& usage_;
  TreeBuilder& builder_;
  class Scopes& scopes_;
  class TypeResolver& types_;
  class PlaceChecker& places_;
  class ExpressionChecker& expressions_;
  class ConstantChecker& constants_;
  class InitializerChecker& initializers_;
  class DeclarationChecker& declarations_;
  class DescriptorChecker& descriptors_;
  class FilterChecker& filters_;
  class CallExpander& calls_;
  class ActionChecker& actions_;
  class MessageChecker& messages_;
  class StatementChecker& statements_;
  class SumChecker& sums_;
};

}  // namespace weft::tungsten
