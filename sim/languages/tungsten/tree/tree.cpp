#include "languages/tungsten/tree/tree.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "languages/tungsten/parse/ast.hpp"

namespace weft::tungsten {
namespace {

/// Whether a `break` or `return` of this kind leads out of the statement.
bool escapes(const Stmt& statement, Stmt::Kind jump) {
  if (statement.kind == jump) return true;
  const bool loops = statement.kind == Stmt::Kind::repeat ||
                     statement.kind == Stmt::Kind::forever || statement.kind == Stmt::Kind::range;
  if (loops && jump == Stmt::Kind::leave_loop) return false;
  return std::ranges::any_of(statement.body,
                             [&](const StmtPtr& inner) { return escapes(*inner, jump); });
}

}  // namespace

DataType descriptor_type() {
  static const Record record{
      .name = "u64", .is_descriptor = true, .words = descriptor_words, .alignment = 2};
  return {.record = &record};
}

bool DataType::is_descriptor() const {
  return record != nullptr && record->is_descriptor && shape.empty();
}

std::int32_t DataType::element_words() const {
  return record != nullptr ? record->words : words_of(scalar);
}

std::int32_t DataType::words() const {
  std::int32_t total = element_words();
  for (const std::int32_t size : shape) total *= size;
  return total;
}

int DataType::alignment() const { return record != nullptr ? record->alignment : words_of(scalar); }

DataType DataType::row() const { return {scalar, record, {shape.begin() + 1, shape.end()}}; }

std::string to_string(const DataType& type) {
  std::string text(type.record != nullptr ? type.record->name : ast::type_name(type.scalar));
  for (const std::int32_t size : type.shape) text += fmt::format("[{}]", size);
  return text;
}

std::vector<ExprPtr> Stmt::bounds() const {
  std::vector<ExprPtr> all{value, high, step};
  std::erase(all, nullptr);
  return all;
}

StmtPtr make(Stmt statement) { return std::make_shared<Stmt>(std::move(statement)); }

StmtPtr block_of(std::vector<StmtPtr> statements, const Span& span) {
  std::erase_if(statements, [](const StmtPtr& statement) { return statement->is_empty(); });
  const auto last = std::ranges::find_if(
      statements, [](const StmtPtr& statement) { return always_leaves(*statement); });
  if (last != statements.end()) statements.erase(last + 1, statements.end());
  if (statements.size() == 1 && statements[0]->kind != Stmt::Kind::declare) return statements[0];
  return make({.span = span, .body = std::move(statements)});
}

StmtPtr branch_of(const ExprPtr& condition, std::vector<StmtPtr> arms, const Span& span) {
  if (condition->is_constant()) return arms[condition->bits != 0 ? 0 : 1];
  return make(
      {.kind = Stmt::Kind::branch, .span = span, .value = condition, .body = std::move(arms)});
}

StmtPtr declaration_of(Variable& variable, ExprPtr start) {
  return make({.kind = Stmt::Kind::declare,
               .span = variable.span,
               .value = std::move(start),
               .variable = &variable});
}

bool any_part(const Expr& expression, const std::function<bool(const Expr&)>& test) {
  if (test(expression)) return true;
  for (const Index& index : expression.place.indices) {
    if (any_part(*index.value, test)) return true;
  }
  return std::ranges::any_of(expression.operands,
                             [&](const ExprPtr& operand) { return any_part(*operand, test); });
}

bool comes_from_base(const Expr& expression) {
  return any_part(expression, [](const Expr& part) {
    const Variable* variable = part.place.variable;
    return part.kind == Expr::Kind::base || (variable != nullptr && variable->holds_address);
  });
}

bool reads_stream(const Expr& expression) {
  return expression.has_channel && any_part(expression, [](const Expr& part) {
           return part.is_described() && part.place.variable == nullptr;
         });
}

bool mentions(const Expr& expression, const Variable* variable) {
  return any_part(expression, [&](const Expr& part) { return part.place.variable == variable; });
}

Variables variables_of(const Stmt& statement) {
  Variables found;
  const auto search = [&](const ExprPtr& value) {
    if (!value) return;
    any_part(*value, [&](const Expr& part) {
      if (part.place.variable != nullptr) found.insert(part.place.variable);
      return false;
    });
  };
  for_each_statement(statement, [&](const Stmt& inner) {
    for (const ExprPtr& value : {inner.target, inner.value, inner.high, inner.step}) search(value);
    for (const Stmt::Part& part : inner.parts) search(part.value);
  });
  return found;
}

void for_each_statement(const Stmt& statement, const std::function<void(const Stmt&)>& visit) {
  visit(statement);
  const auto enter_calls = [&](const ExprPtr& expression) {
    if (!expression || !expression->has_call) return;
    any_part(*expression, [&](const Expr& part) {
      for (const StmtPtr& argument : part.arguments) for_each_statement(*argument, visit);
      if (part.body) for_each_statement(*part.body, visit);
      return false;
    });
  };
  enter_calls(statement.target);
  enter_calls(statement.value);
  enter_calls(statement.high);
  enter_calls(statement.step);
  for (const Stmt::Part& part : statement.parts) enter_calls(part.value);
  for (const StmtPtr& inner : statement.body) for_each_statement(*inner, visit);
}

bool always_leaves(const Stmt& statement) {
  const std::vector<StmtPtr>& body = statement.body;
  switch (statement.kind) {
    case Stmt::Kind::leave_loop:
    case Stmt::Kind::leave_function: return true;
    case Stmt::Kind::block:
    case Stmt::Kind::phase: return !body.empty() && always_leaves(*body.back());
    case Stmt::Kind::branch: return always_leaves(*body[0]) && always_leaves(*body[1]);
    default: return false;
  }
}

bool never_ends(const Stmt& statement) {
  const auto endless = [](const StmtPtr& inner) { return never_ends(*inner); };
  const std::vector<StmtPtr>& body = statement.body;
  switch (statement.kind) {
    case Stmt::Kind::range:
    case Stmt::Kind::forever: return !statement.high && !escapes(*body[0], Stmt::Kind::leave_loop);
    case Stmt::Kind::block:
    case Stmt::Kind::parallel:
    case Stmt::Kind::phase: return std::ranges::any_of(body, endless);
    case Stmt::Kind::branch:
      return std::ranges::all_of(
                 body, [&](const StmtPtr& arm) { return arm->is_empty() || endless(arm); }) &&
             !(body[0]->is_empty() && body[1]->is_empty());
    case Stmt::Kind::evaluate: {
      const StmtPtr& called = statement.value->body;
      return called && endless(called) && !escapes(*called, Stmt::Kind::leave_function);
    }
    default: return false;
  }
}

}  // namespace weft::tungsten
