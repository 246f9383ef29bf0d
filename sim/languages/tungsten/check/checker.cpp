// Puts the parts of the checker together, and orders what stands at file level.
#include "languages/tungsten/check/checker.hpp"

#include <limits>

#include "languages/tungsten/check/sums/chains.hpp"

namespace weft::tungsten {

/// One walk over a file.
class FileChecker {
 public:
  FileChecker(const ast::Program& program, const std::vector<ParamValue>& params,
              const MachineSpec& machine, Room room)
      : program_(program), machine_(machine) {
    declarations_.bind_params_and_sockets(program.interface, params);
    builder_.tree().room = room;
    builder_.tree().moves_arrays = program.moves_arrays;
    if (program.chains_sums) declare_accumulator();
    scopes_.open();
    bind_builtins();
    scopes_.open_file();
    check_file();
  }

  /// Notes each function that is never called, and says whether any code has gone unchecked.
  bool note_unused_code() {
    bool any = false;
    for (const auto& [written, code] : usage_.declared) {
      if (usage_.is_used(written)) continue;
      any = true;
      if (const auto* callable = std::get_if<Callable>(&code)) {
        tree_.remarks.push_back(note(Code{"unused-function"}, callable->function->span,
                                     "`{}` is never called", callable->function->name));
      }
    }
    return any;
  }

  /// Looks for mistakes in the unused code, and spoils the tree in doing so.
  void dry_run() {
    usage_.in_dry_run = true;
    // Callers mostly stand below what they call, and checking one checks those too.
    while (!usage_.declared.empty()) {
      const auto [written, code] = usage_.declared.back();
      usage_.declared.pop_back();
      if (usage_.is_used(written)) continue;
      if (const auto* callable = std::get_if<Callable>(&code)) {
        calls_.dry_run(*callable);
      } else {
        Stmt loop;
        statements_.set_bounds(loop, std::get<NamedRange>(code));
      }
    }
  }

  Tree take_tree() { return std::move(tree_); }

 private:
  friend class CheckerPart;

  void declare_accumulator() {
    tree_.accumulator = &builder_.new_variable("", {.file = program_.source}, {default_float});
    // A function that is run for a constant has one of its own.
    constants_.define(*tree_.accumulator, {});
  }

  void bind_builtins() {
    const Span nowhere{.file = program_.source};
    scopes_.bind(Space::value, "true", nowhere, bare_number(1, nowhere));
    scopes_.bind(Space::value, "false", nowhere, bare_number(0, nowhere));
    scopes_.bind(Space::value, "infinity", nowhere,
                 float_constant(std::numeric_limits<float>::infinity(), nowhere));
    if (!program_.imports_arch_header) return;
    scopes_.bind(Space::value, "CE_TSC_ADDR", nowhere,
                 bare_number(machine_.registers.counter, nowhere));
    scopes_.bind(Space::value, "CE_PERF_CNTR_CTRL_ADDR", nowhere,
                 bare_number(machine_.registers.counter_control, nowhere));
  }

  void announce(const ast::Stmt& statement) {
    Statements none;
    if (statement.kind == AstStmt::let || statement.kind == AstStmt::function)
      statements_.check_statement(statement, none);
    if (statement.kind == AstStmt::declaration) declarations_.announce(statement.declaration);
  }

  /// The statements run in order, but one that never ends gets a thread of its own.
  void check_file() {
    for (const ast::StmtPtr& statement : program_.statements) announce(*statement);
    tree_.end = {.file = program_.source};
    Statements main;
    for (const ast::StmtPtr& statement : program_.statements) {
      if (statement->kind == AstStmt::declaration)
        declarations_.start_file_variables(statement->declaration, main);
      if (statement->kind == AstStmt::let) statements_.name_ranges(*statement);
      if (statement->kind == AstStmt::teardown) check_teardown(*statement);
      if (statement->kind == AstStmt::declaration || statement->kind == AstStmt::let ||
          statement->kind == AstStmt::function || statement->kind == AstStmt::teardown) {
        continue;
      }
      StmtPtr checked = statements_.check_scoped(*statement);
      if (checked->is_empty()) continue;
      tree_.end = statement->span;
      if (never_ends(*checked)) {
        checked = make({.kind = Stmt::Kind::spawn, .span = statement->span, .body = {checked}});
        declarations_.leave_spawned_thread();
      }
      main.push_back(checked);
    }
    finish_main(main);
    tree_.main = block_of(std::move(main), tree_.end);
    warn_of_shared_accumulator(tree_);
  }

  void check_teardown(const ast::Stmt& handler) {
    if (tree_.teardown) {
      throw Error(error(Code{"bad-attribute"}, handler.span,
                        "a kernel has one teardown handler, for all colors")
                      .with_note("the first is here", tree_.teardown->span));
    }
    // It runs beside everything else, as a branch would that no `parallel` has.
    const auto thread = declarations_.enter_branch(-1);
    tree_.teardown =
        make({.span = handler.span, .body = {statements_.check_scoped(*handler.body[0])}});
  }

  void finish_main(Statements& out) {
    const Entity* main = scopes_.find(Space::function, "main");
    if (main != nullptr && !usage_.is_used(std::get<Callable>(*main).function)) {
      const ast::Function& function = *std::get<Callable>(*main).function;
      const Meaning result = calls_.call({.span = function.span, .text = "main"});
      const auto* returned = std::get_if<Object>(&result);
      Expr entry = returned != nullptr ? *returned->call : *std::get<ExprPtr>(result);
      entry.is_inline = true;
      const Span& body = function.body->span;
      tree_.end = {body.file, body.offset + body.length - 1, 1};
      if (!entry.body->is_empty()) {
        out.push_back(
            make({.kind = Stmt::Kind::evaluate, .span = function.span, .value = finish(entry)}));
      }
    }
    // The main thread has nothing left to do, so it can be that last thread itself.
    if (!out.empty() && out.back()->kind == Stmt::Kind::spawn)
      out.back() = StmtPtr(out.back()->body[0]);
  }

  const ast::Program& program_;
  const MachineSpec& machine_;
  Surroundings around_;
  Usage usage_{program_.source};
  TreeBuilder builder_;
  Scopes scopes_{*this};
  TypeResolver types_{*this};
  PlaceChecker places_{*this};
  ExpressionChecker expressions_{*this};
  ConstantChecker constants_{*this};
  InitializerChecker initializers_{*this};
  DeclarationChecker declarations_{*this};
  DescriptorChecker descriptors_{*this};
  FilterChecker filters_{*this};
  CallExpander calls_{*this};
  ActionChecker actions_{*this};
  MessageChecker messages_{*this};
  StatementChecker statements_{*this};
  SumChecker sums_{*this};
  Tree& tree_ = builder_.tree();
};

CheckerPart::CheckerPart(FileChecker& file)
    : program_(file.program_),
      machine_(file.machine_),
      around_(file.around_),
      usage_(file.usage_),
      builder_(file.builder_),
      scopes_(file.scopes_),
      types_(file.types_),
      places_(file.places_),
      expressions_(file.expressions_),
      constants_(file.constants_),
      initializers_(file.initializers_),
      declarations_(file.declarations_),
      descriptors_(file.descriptors_),
      filters_(file.filters_),
      calls_(file.calls_),
      actions_(file.actions_),
      messages_(file.messages_),
      statements_(file.statements_),
      sums_(file.sums_) {}

Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine, Room room) {
  FileChecker file(program, params, machine, room);
  // Checking leaves marks on the variables, so code that never runs gets a tree of its own.
  if (file.note_unused_code()) FileChecker(program, params, machine, room).dry_run();
  return file.take_tree();
}

}  // namespace weft::tungsten
