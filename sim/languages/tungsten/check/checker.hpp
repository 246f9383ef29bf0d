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

#include "languages/tungsten/check/tree.hpp"
#include "languages/tungsten/compiler.hpp"
#include "languages/tungsten/limits.hpp"
#include "languages/tungsten/parse/ast.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

/// Throws Error.
Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine);

class Checker {
 public:
  Checker(const ast::Program& program, const std::vector<ParamValue>& params,
          const MachineSpec& machine);
  /// A checker does one of these two, once.
  Tree run();
  void rehearse_unused_code();
  /// After `run`.
  bool has_unused_code() const;

 private:
  using Statements = std::vector<StmtPtr>;
  struct Scope;

  // What a name can stand for, beside a constant (ExprPtr) and a type (DataType).
  struct Object {
    Place place;
    DataType type;
    bool read_only = false;
    ExprPtr first;  ///< Of an array that is passed as `&a[i]`: the row that its index 0 means.
    ExprPtr call;   ///< The call whose result this is, if that has yet to run.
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

  /// The condition of an `if`, and the arm that is meant.
  struct Guard {
    ExprPtr condition;
    bool holds = true;
  };
  /// A statement with sums in it, which runs after the loops that they span.
  struct Postponed {
    StmtPtr statement;
    Statements totals;     ///< Their declarations, to go before the loops.
    Statements additions;  ///< These stay where the statement stood.
    std::vector<Guard> guards;
  };
  /// The body of a loop with sums in it, while it is being checked.
  struct Summing {
    std::vector<Postponed> postponed;
    std::vector<Guard> guards;  ///< Round the statement at hand.
  };
  struct Pass;
  /// The `return`s of the function that is being expanded.
  struct Returns {
    const ast::Function* function = nullptr;
    Statements exits;
    std::optional<Object> aggregate;  ///< Takes what is returned, if that is no scalar.
  };
  /// Where `break`, `return` and `∑` may lead from the statement that is being checked.
  struct Exits {
    bool in_loop = false;
    bool in_branch = false;
    Returns* returns = nullptr;
    Summing* summing = nullptr;
    Postponed* postponed = nullptr;
  };
  /// One entry of a list in braces. A list or a `.field = …` has no meaning of its own.
  struct Item {
    const ast::Expr* written = nullptr;
    std::optional<Meaning> meaning;

    bool is_a(const DataType& type) const;
  };
  /// A part that an initialiser sets: a scalar to a value, or else to a copy of another object.
  struct Leaf {
    Object object;
    Meaning value;
  };
  using Leaves = std::vector<Leaf>;
  /// Code that is checked where it is used, which may be nowhere.
  struct Offer {
    using Kind = std::variant<Callable, NamedRange>;
    const void* written = nullptr;  ///< Its node in the AST.
    Kind code;
  };
  /// Loops directly inside one another, outermost first, before they are given a body.
  struct Nest {
    Statements loops;
    std::vector<bool> braced;  ///< Whether braces part each loop from the next.
    std::vector<std::pair<NamedRange*, Variable*>> shadowed;
  };

  // checker.cpp: names and the file level.
  void check_file();
  Scope* new_scope(Scope* outer);
  void bind(Space space, const std::string& name, const Span& span, Meaning meaning);
  Meaning* find(Space space, const std::string& name);
  [[noreturn]] void unknown(Space space, const std::string& name, const Span& span) const;
  void bind_builtins();
  void announce(const ast::Stmt& statement);
  void announce_tags(const ast::Declaration& declaration);
  void start_file_variables(const ast::Declaration& declaration, Statements& out);
  void finish_main(Statements& out);
  Nesting descend(const Span& span);
  Variable& new_variable(std::string name, const Span& span, DataType type);
  Object new_object(std::string name, const Span& span, const DataType& type);

  // unused.cpp
  void offer(const void* written, const Span& span, Offer::Kind code);
  void note_uncalled_functions();
  void rehearse(const Callable& callable);
  Meaning stand_in(const ast::Declaration& parameter);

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
  DataType define_alias(const ast::Declaration& declaration, const ast::Declarator& declarator);
  ExprPtr define_constant(const ast::Declaration& declaration, const ast::Declarator& declarator);
  ExprPtr define_param(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_socket(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_fifo(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Variable& define_variable(const ast::Declarator& declarator, const DataType& type);
  void place_variable(Variable& variable, const ast::Declarator& declarator);

  // initializers.cpp
  void initialize(const Object& object, const ast::Declarator& declarator, Statements& out);
  void assign_aggregate(const Object& object, const ast::Expr& value, Statements& out);
  void assign_leaves(const Object& target, Leaves& leaves, const Span& span, Statements& out);
  Leaves leaves_of(const Object& object, const ast::Expr& written, const std::string& sign);
  Item item_of(const ast::Expr& written);
  std::vector<Item> items_of(const ast::Expr& list);
  std::int64_t count_rows(const ast::Declarator& declarator, const DataType& row);
  void gather(const Object& object, const Item& item, Leaves& leaves);
  void take(const Object& part, std::span<const Item>& items, Leaves& leaves);
  void gather_items(const Object& object, std::span<const Item>& items, bool braced,
                    Leaves& leaves);
  void copy(const Object& to, Meaning from, const Span& span, Statements& out);
  Object copy_of(const Object& object, const std::string& name, const Span& span, Statements& out);
  StmtPtr copy_words(const Object& to, const Object* from, const Span& span);

  // places.cpp
  Meaning resolve(const ast::Expr& expression);
  static Object array_in(Meaning meaning, const ast::Expr& element);
  Object counted_from(const ast::Expr& element);
  static Object with_rows(Object array, DataType row);
  Meaning resolve_name(const ast::Expr& name);
  Meaning resolve_member(const ast::Expr& member);
  Object object_of(const ast::Expr& expression);
  Channel channel_of(const ast::Expr& expression);
  static Object element_of(Object array, ExprPtr index);
  static Object field_of(Object record, const Field& field);
  static const Field& field_named(const Record& record, const ast::Expr& member);
  static ExprPtr address_of(const Object& object, const Span& span);
  void pin(Object& object, Statements& out);
  ExprPtr keep(const ExprPtr& value, Statements& out);

  // expressions.cpp
  ExprPtr value_of(const ast::Expr& expression);
  ExprPtr value_of(const Meaning& meaning, const Span& span);
  ExprPtr value_after(Statements steps, const ExprPtr& value, const Span& span);
  ExprPtr cast_operand(const ast::Expr& operand, Type type);
  ExprPtr cast_value(const ast::Expr& operand, Type type);
  ExprPtr unary_value(const ast::Expr& expression);
  ExprPtr binary_value(const ast::Expr& expression);
  static ExprPtr apply(const std::string& sign, const ExprPtr& left, const ExprPtr& right,
                       const Span& span);
  static ExprPtr read(const Channel& channel, const Span& span);
  void warn_if_wrapped(const Expr& value, Type used_as);
  ExprPtr wavelet_value(const ast::Expr& braces);
  ExprPtr assignment_value(const ast::Expr& expression);

  // calls.cpp
  Meaning call(const ast::Expr& expression);
  ExprPtr call_builtin(const ast::Expr& expression);
  Meaning expand(const ast::Function& function, Statements steps, const Span& span);
  Meaning argument_for(const ast::Declarator& parameter, const ast::Expr& argument);
  Meaning pass(const ast::Function& function, const ast::Declaration& parameter,
               const Meaning& argument, const Span& span, Statements& out);
  Object pass_array(const ast::Declaration& parameter, Object argument, const Span& span);
  StmtPtr check_return(const ast::Stmt& statement);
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
  StmtPtr check_loop_body(const ast::Stmt& body, Summing* summing = nullptr);
  StmtPtr check_parallel(const ast::Stmt& statement);
  StmtPtr check_dispatch(const ast::Stmt& statement);
  StmtPtr check_jump(const ast::Stmt& statement);

  // loops.cpp
  StmtPtr check_loop(const ast::Stmt& statement);
  void set_bounds(Stmt& loop, const NamedRange& bounds);
  void open_range(const ast::Range& range, Nest& nest);
  static StmtPtr wrap_in(std::span<const StmtPtr> loops, StmtPtr body);

  // sums.cpp
  StmtPtr check_nest_body(const ast::Stmt& body, const Nest& nest);
  static std::size_t first_summed(const Nest& nest, const Variables& used, const Variables& terms);
  StmtPtr check_sum(const ast::Expr& assignment, const Nest& nest);
  StmtPtr check_scattered_sum(const ExprPtr& target, const ExprPtr& term,
                              const ast::Expr& assignment, const Nest& nest);
  StmtPtr check_summing_body(const ast::Stmt& body, const Nest& nest);
  static std::size_t first_summed(const Nest& nest, const Postponed& use, const Pass& pass);
  StmtPtr guarded(const Postponed& use, std::span<const StmtPtr> summed, const Pass& pass,
                  Statements& before);
  bool postpone_if_summing(const ast::Stmt& statement, Statements& out);
  ExprPtr sum_value(const ast::Expr& sum);
  ExprPtr add_up(const ExprPtr& term, Type type, const Span& span, Postponed& use);

  const ast::Program& program_;
  const MachineSpec& machine_;
  std::map<std::string, const ParamValue*> params_;
  std::map<std::string, std::int32_t> socket_numbers_;
  Tree tree_;

  std::deque<Scope> scopes_;
  Scope* file_scope_ = nullptr;
  Scope* scope_ = nullptr;
  Exits exits_;
  std::vector<const ast::Function*> calls_;  ///< Those being expanded, outermost first.
  std::vector<Offer> offers_;
  std::set<const void*> offered_;
  std::set<const void*> used_;  ///< The functions that are called, and the ranges of loops.
  bool rehearsing_ = false;     ///< The code that is being checked never runs.
  /// Threads spawned so far, then the branch taken in each enclosing `parallel`. Two pieces of
  /// code with one path never run at the same time, so their locals may share memory.
  std::vector<int> thread_path_{0};
  std::map<std::tuple<const ast::Declarator*, std::vector<int>, std::int32_t>, Variable*> locals_;
  int depth_ = 0;
  int size_ = 0;
};

}  // namespace weft::tungsten
