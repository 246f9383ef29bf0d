// Turns the AST into the typed tree. A function is checked afresh at each call, with that call's
// constants, arrays and sockets.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "compiler/check/tree.hpp"
#include "compiler/compiler.hpp"
#include "compiler/limits.hpp"
#include "compiler/parse/ast.hpp"
#include "machine/machine_spec.hpp"

namespace weft::compiler {

/// Throws Error.
Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine);

class Checker {
 public:
  Checker(const ast::Program& program, const std::vector<ParamValue>& params,
          const MachineSpec& machine);
  Tree run() &&;

 private:
  using Statements = std::vector<StmtPtr>;
  struct Scope;

  // What a name can stand for, beside a constant (ExprPtr) and a type (DataType).
  struct Object {
    Place place;
    DataType type;
    bool read_only = false;
  };
  struct Channel {
    Operand operand;
    std::optional<Type> type;
  };
  struct NamedRange {
    const ast::Range* range = nullptr;
    Scope* scope = nullptr;
    Variable* index = nullptr;  ///< Set within a loop over it.
  };
  struct Callable {
    const ast::Function* function = nullptr;
    Scope* scope = nullptr;
  };
  /// A file-level declaration, worked out when it is first used.
  struct Pending {
    const ast::Declaration* declaration = nullptr;
    const ast::Declarator* declarator = nullptr;  ///< Null for a record's tag.
    bool under_way = false;
  };
  using Meaning = std::variant<ExprPtr, Object, Channel, NamedRange, Callable, DataType, Pending>;

  enum class Space : std::uint8_t { value, function, alias, tag };
  struct Binding {
    Span span;
    Meaning meaning;
  };
  struct Scope {
    Scope* outer = nullptr;
    std::map<std::pair<Space, std::string>, Binding> names;
    std::map<const ast::Record*, const Record*> records;
  };

  /// Makes another scope the current one for as long as it lives.
  class Within {
   public:
    Within(Checker& checker, Scope* outer) : checker_(checker), before_(checker.scope_) {
      checker.scope_ = outer;
    }
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within() { checker_.scope_ = before_; }

   private:
    Checker& checker_;
    Scope* before_;
  };

  /// Where the sums of one statement put their parts.
  struct Sums {
    Statements totals;                ///< Their declarations, to go before the loops.
    Statements* additions = nullptr;  ///< The body of the loops.
  };
  /// Where `break`, `return` and `∑` may lead from the statement that is being checked.
  struct Exits {
    bool in_loop = false;
    bool in_branch = false;
    Statements* returns = nullptr;
    const Object* result = nullptr;  ///< Takes what is returned, if that is no scalar.
    Sums* sums = nullptr;
  };
  /// One scalar that an initialiser sets.
  struct Leaf {
    Object object;
    ExprPtr value;
  };
  /// Loops directly inside one another, outermost first, before they are given a body.
  struct Nest {
    Statements loops;
    std::vector<bool> braced;  ///< Whether braces part each loop from the next.
    std::vector<std::pair<NamedRange*, Variable*>> shadowed;
  };

  // checker.cpp: names and the file level.
  Scope* new_scope(Scope* outer);
  void bind(Space space, const std::string& name, const Span& span, Meaning meaning);
  Meaning* find(Space space, const std::string& name);
  [[noreturn]] void unknown(Space space, const std::string& name, const Span& span) const;
  void bind_builtins();
  void announce(const ast::Stmt& statement);
  void announce_tags(const ast::Declaration& declaration);
  void start_file_variables(const ast::Declaration& declaration, Statements& out);
  void finish_main(Statements& out);
  void note_uncalled_functions();
  Nesting descend(const Span& span);
  Variable& new_variable(std::string name, const Span& span, DataType type);

  // types.cpp
  DataType named_type(const std::string& name, const Span& span, bool is_tag = false);
  Type scalar_type(const std::string& name, const Span& span);
  DataType base_type(const ast::TypeName& name);
  const Record& define_record(const ast::TypeName& name);
  DataType declared_type(const ast::Declaration& declaration, const ast::Declarator& declarator);
  std::int32_t dimension(const ast::Expr& size);
  std::int64_t constant_integer(const ast::Expr& expression);

  // declarations.cpp
  void declare_locals(const ast::Declaration& declaration, Statements& out);
  Meaning define(const ast::Declaration& declaration, const ast::Declarator& declarator);
  ExprPtr define_constant(const ast::Declaration& declaration, const ast::Declarator& declarator);
  ExprPtr define_param(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_socket(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_fifo(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Variable& define_variable(const ast::Declarator& declarator, const DataType& type);
  void place_variable(Variable& variable, const ast::Declarator& declarator);

  // initializers.cpp
  void initialize(const Object& object, const ast::Declarator& declarator, Statements& out);
  void assign_aggregate(const Object& object, const ast::Expr& value, Statements& out);
  void gather(const Object& object, const ast::Expr& value, std::vector<Leaf>& leaves);
  void gather_items(const Object& object, std::span<const ast::ExprPtr>& items, bool braced,
                    std::vector<Leaf>& leaves);
  StmtPtr copy_words(const Object& to, const Object* from, const Span& span);

  // places.cpp
  Meaning resolve(const ast::Expr& expression);
  Meaning resolve_name(const ast::Expr& name);
  Meaning resolve_member(const ast::Expr& member);
  Object object_of(const ast::Expr& expression);
  Channel channel_of(const ast::Expr& expression);
  static Object element_of(Object array, const ExprPtr& index);
  static Object field_of(Object record, const Field& field);
  static const Field& field_named(const Record& record, const ast::Expr& member);
  static ExprPtr address_of(const Object& object, const Span& span);
  void pin(Place& place, Statements& out);
  ExprPtr keep(const ExprPtr& value, Statements& out);

  // expressions.cpp
  ExprPtr value_of(const ast::Expr& expression);
  static ExprPtr value_of(const Meaning& meaning, const Span& span);
  ExprPtr unary_value(const ast::Expr& expression);
  ExprPtr binary_value(const ast::Expr& expression);
  static ExprPtr apply(const std::string& sign, const ExprPtr& left, const ExprPtr& right,
                       const Span& span);
  static ExprPtr read(const Channel& channel, const Span& span);
  void warn_if_wrapped(const Expr& value, Type used_as);
  ExprPtr wavelet_value(const ast::Expr& braces);
  ExprPtr assignment_value(const ast::Expr& expression);

  // calls.cpp
  ExprPtr call(const ast::Expr& expression);
  ExprPtr call_builtin(const ast::Expr& expression);
  ExprPtr expand(const Callable& callee, const ast::Expr& call, const Object* result = nullptr);
  Object call_for_aggregate(const ast::Expr& call, const DataType& type, Statements& out);
  Meaning pass(const ast::Function& function, const ast::Declaration& parameter,
               const Meaning& argument, const Span& span, Statements& out);
  Object pass_array(const ast::Declaration& parameter, Object argument, const Span& span);
  Variable* settle_result(const ast::Function& function, const Statements& returns);
  StmtPtr message(const ast::Expr& call);

  // assignments.cpp
  bool is_builtin_call(const ast::Expr& expression, std::string_view name);
  void check_action(const ast::Expr& action, Statements& out);
  void check_assignment(const ast::Expr& assignment, Statements& out);
  ExprPtr target_of(const Meaning& meaning, const Span& span);
  Meaning resolve_target(const ast::Expr& target);
  StmtPtr assign(const ExprPtr& target, const ExprPtr& value, const Span& span);
  StmtPtr update(ExprPtr target, const std::string& sign, const ExprPtr& value, const Span& span);
  ExprPtr socket_of(const ast::Expr& expression);
  StmtPtr send_control(const ast::Expr& assignment);

  // statements.cpp
  StmtPtr check_scoped(const ast::Stmt& statement);
  void check_statement(const ast::Stmt& statement, Statements& out);
  void name_ranges(const ast::Stmt& let);
  StmtPtr check_branch(const ast::Stmt& statement);
  StmtPtr check_repeat(const ast::Stmt& statement);
  StmtPtr check_loop_body(const ast::Stmt& body);
  StmtPtr check_parallel(const ast::Stmt& statement);
  StmtPtr check_dispatch(const ast::Stmt& statement);
  StmtPtr check_jump(const ast::Stmt& statement);

  // loops.cpp
  StmtPtr check_loop(const ast::Stmt& statement);
  void open_range(const ast::Range& range, Nest& nest);
  static StmtPtr wrap_in(std::span<const StmtPtr> loops, StmtPtr body);

  // sums.cpp
  StmtPtr check_nest_body(const ast::Stmt& body, const Nest& nest);
  static std::size_t first_summed(const Nest& nest, const Stmt& use, const Stmt& terms);
  StmtPtr check_summing_body(std::span<const ast::Stmt* const> statements, const Span& span,
                             const Nest& nest);
  ExprPtr sum_value(const ast::Expr& sum);
  StmtPtr check_sum(const ast::Expr& assignment, const Nest& nest);
  StmtPtr check_scattered_sum(const ExprPtr& target, const ExprPtr& term,
                              const ast::Expr& assignment, const Nest& nest);

  const ast::Program& program_;
  const std::vector<ParamValue>& params_;
  const MachineSpec& machine_;
  Tree tree_;

  std::deque<Scope> scopes_;
  Scope* file_scope_ = nullptr;
  Scope* scope_ = nullptr;
  Exits exits_;
  std::vector<const ast::Function*> calls_;  ///< Those being expanded, outermost first.
  std::set<const ast::Function*> called_;
  /// Threads spawned so far, then the branch taken in each enclosing `parallel`. Two pieces of
  /// code with one path never run at the same time, so their locals may share memory.
  std::vector<int> thread_path_{0};
  std::map<std::tuple<const ast::Declarator*, std::vector<int>, std::int32_t>, Variable*> locals_;
  int depth_ = 0;
  int size_ = 0;
};

}  // namespace weft::compiler
