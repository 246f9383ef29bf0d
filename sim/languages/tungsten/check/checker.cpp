// Names and scopes, and the order in which a file's statements run.
#include "languages/tungsten/check/checker.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <utility>

#include "languages/tungsten/check/values.hpp"

namespace weft::tungsten {

Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine) {
  Checker checker(program, params, machine);
  Tree tree = checker.run();
  // Checking leaves marks on the variables, so code that never runs gets a tree of its own.
  if (checker.has_unused_code()) Checker(program, params, machine).rehearse_unused_code();
  return tree;
}

Checker::Checker(const ast::Program& program, const std::vector<ParamValue>& params,
                 const MachineSpec& machine)
    : program_(program), machine_(machine) {
  for (const ParamValue& param : params) params_[param.name] = &param;
  for (const KernelInterface::Entry& socket : program.interface.sockets) {
    socket_numbers_[socket.name] = static_cast<std::int32_t>(tree_.sockets.size());
    tree_.sockets.push_back({.name = socket.name, .span = socket.span});
  }
  scope_ = new_scope(nullptr);
  bind_builtins();
  scope_ = file_scope_ = new_scope(scope_);
}

Tree Checker::run() {
  check_file();
  note_uncalled_functions();
  return std::move(tree_);
}

void Checker::check_file() {
  using Kind = ast::Stmt::Kind;
  for (const ast::StmtPtr& statement : program_.statements) announce(*statement);
  tree_.end = {.file = program_.source};
  Statements main;
  for (const ast::StmtPtr& statement : program_.statements) {
    if (statement->kind == Kind::declaration) start_file_variables(statement->declaration, main);
    if (statement->kind == Kind::let) name_ranges(*statement);
    if (statement->kind == Kind::declaration || statement->kind == Kind::let ||
        statement->kind == Kind::function) {
      continue;
    }
    StmtPtr checked = check_scoped(*statement);
    if (checked->is_empty()) continue;
    tree_.end = statement->span;
    if (never_ends(*checked)) {
      checked = make({.kind = Stmt::Kind::spawn, .span = statement->span, .body = {checked}});
      ++thread_path_[0];
    }
    main.push_back(checked);
  }
  finish_main(main);
  tree_.main = block_of(std::move(main), tree_.end);
}

void Checker::finish_main(Statements& out) {
  const Meaning* main = find(Space::function, "main");
  if (main != nullptr && !used_.contains(std::get<Callable>(*main).function)) {
    const ast::Function& function = *std::get<Callable>(*main).function;
    const Meaning result = call({.span = function.span, .text = "main"});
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

void Checker::bind_builtins() {
  const Span nowhere{.file = program_.source};
  bind(Space::value, "true", nowhere, bare_number(1, nowhere));
  bind(Space::value, "false", nowhere, bare_number(0, nowhere));
  bind(Space::value, "infinity", nowhere,
       float_constant(std::numeric_limits<float>::infinity(), nowhere));
  if (!program_.imports_arch_header) return;
  bind(Space::value, "CE_TSC_ADDR", nowhere, bare_number(machine_.registers.counter, nowhere));
  bind(Space::value, "CE_PERF_CNTR_CTRL_ADDR", nowhere,
       bare_number(machine_.registers.counter_control, nowhere));
}

/// Makes a file-level name known, so that it may be used above its declaration.
void Checker::announce(const ast::Stmt& statement) {
  if (statement.kind == ast::Stmt::Kind::let || statement.kind == ast::Stmt::Kind::function) {
    Statements none;
    check_statement(statement, none);
  }
  if (statement.kind != ast::Stmt::Kind::declaration) return;
  const ast::Declaration& declaration = statement.declaration;
  announce_tags(declaration);
  const Space space =
      declaration.role == ast::Declaration::Role::alias ? Space::alias : Space::value;
  for (const ast::Declarator& declarator : declaration.declarators) {
    bind(space, declarator.name, declarator.span, Pending{&declaration, &declarator});
  }
}

void Checker::announce_tags(const ast::Declaration& declaration) {
  const ast::TypeName& type = declaration.type;
  if (!type.definition) return;
  if (!type.name.empty()) bind(Space::tag, type.name, type.span, Pending{&declaration});
  for (const ast::Declaration& field : type.definition->fields) announce_tags(field);
}

void Checker::start_file_variables(const ast::Declaration& declaration, Statements& out) {
  if (declaration.type.definition) base_type(declaration.type);
  const Space space =
      declaration.role == ast::Declaration::Role::alias ? Space::alias : Space::value;
  for (const ast::Declarator& declarator : declaration.declarators) {
    const auto* object = std::get_if<Object>(find(space, declarator.name));
    if (object == nullptr) continue;
    tree_.file_variables.push_back(object->place.variable);
    if (declarator.initializer) initialize(*object, declarator, out);
  }
}

Checker::Scope* Checker::new_scope(Scope* outer) { return &scopes_.emplace_back(Scope{outer}); }

void Checker::bind(Space space, const std::string& name, const Span& span, Meaning meaning) {
  const auto [entry, added] =
      scope_->names.try_emplace({space, name}, Binding{span, std::move(meaning)});
  if (added) return;
  throw Error(error(Code{"duplicate-name"}, span, fmt::format("`{}` is already declared", name))
                  .with_note("the first declaration is here", entry->second.span));
}

/// Null for an unknown name; never Pending.
Checker::Meaning* Checker::find(Space space, const std::string& name) {
  for (Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    const auto entry = scope->names.find({space, name});
    if (entry == scope->names.end()) continue;
    Binding& binding = entry->second;
    if (auto* pending = std::get_if<Pending>(&binding.meaning)) {
      if (std::exchange(pending->under_way, true)) {
        fail(Code{"circular-definition"}, binding.span,
             fmt::format("`{}` is defined in terms of itself", name));
      }
      const Nesting nesting = descend(binding.span);
      const Within within(*this, scope);
      binding.meaning = pending->declarator != nullptr
                            ? define(*pending->declaration, *pending->declarator)
                            : base_type(pending->declaration->type);
    }
    return &binding.meaning;
  }
  return nullptr;
}

void Checker::unknown(Space space, const std::string& name, const Span& span) const {
  ast::refuse_unsupported(name, span);
  std::vector<std::string> known;
  if (space == Space::function) known = {"min", "max", "abs", "sqrt", "bitcast", "print", "assert"};
  if (space == Space::alias) known = ast::builtin_type_names();
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    for (const auto& [key, binding] : scope->names) {
      if (key.first == space) known.push_back(key.second);
    }
  }
  constexpr std::array<std::string_view, 4> nouns{"name", "function", "type", "struct or union"};
  std::string hint = name.starts_with("CE_") && !program_.imports_arch_header
                         ? "; is `import arch_hdr;` missing?"
                         : did_you_mean(name, known);
  if (hint.empty() && space == Space::alias) {
    for (int i = 0; i < type_count; ++i) {
      const auto type = static_cast<Type>(i);
      hint += i == 0 ? "; the scalar types are " : i + 1 < type_count ? ", " : " and ";
      hint += fmt::format("`{}`{}", ast::type_name(type), is_float(type) ? " (a float)" : "");
    }
  }
  fail(Code{"unknown-name"}, span,
       fmt::format("unknown {} `{}`{}", nouns[static_cast<std::size_t>(space)], name, hint));
}

/// Counts one node of the tree against the limits.
Nesting Checker::descend(const Span& span) {
  if (++size_ > max_expanded_size) {
    fail(Code{"too-large"}, span,
         fmt::format(
             "the kernel has more than {} statements and expressions once its calls are expanded",
             max_expanded_size));
  }
  return {depth_, max_expanded_depth, span};
}

Variable& Checker::new_variable(std::string name, const Span& span, DataType type) {
  const bool in_memory = !type.is_scalar();
  return tree_.variables.emplace_back(Variable{
      .name = std::move(name), .span = span, .type = std::move(type), .in_memory = in_memory});
}

Checker::Object Checker::new_object(std::string name, const Span& span, const DataType& type) {
  return {{.variable = &new_variable(std::move(name), span, type)}, type};
}

}  // namespace weft::tungsten
