#include "languages/tungsten/tree/interpreter.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/ids.hpp"
#include "languages/tungsten/limits.hpp"

namespace weft::tungsten {
namespace {

class Interpreter {
 public:
  Interpreter(Span span, const Definitions& definitions, const Indices& given)
      : span_(std::move(span)), definitions_(definitions) {
    for (const auto& [index, value] : given) set(*index, static_cast<Bits>(value));
  }

  Bits value_of(const Expr& value) {
    const Nesting nesting(depth_, max_expanded_depth, span_);
    const std::vector<ExprPtr>& operands = value.operands;
    switch (value.kind) {
      case Expr::Kind::constant: return value.bits;
      case Expr::Kind::recast: return wrap(value.type, value_of(*operands[0]));
      case Expr::Kind::select: return value_of(*operands[value_of(*operands[0]) != 0 ? 1 : 2]);
      case Expr::Kind::operation: return operate(value);
      case Expr::Kind::load: return read(cell_of(value, false), value.type);
      case Expr::Kind::call: return call(value);
      case Expr::Kind::shape:
      case Expr::Kind::base: refuse("takes an address", value.span);
      case Expr::Kind::channel: break;
    }
    refuse("receives", value.span);
  }

 private:
  /// How a statement ends.
  enum class Exit : std::uint8_t { normally, from_loop, from_function };

  [[noreturn]] void refuse(const std::string& deed, const Span& where) const {
    Diagnostic problem =
        error(Code{"not-constant"}, span_, "this must be known at compile time, but it {}", deed);
    if (where.file != span_.file || where.line() != span_.line())
      problem.notes.push_back({"it does so here", where});
    throw Error(std::move(problem).with_note(
        "only numbers, params and consts are known, and functions of those"));
  }

  static Bits read(const Word* cell, Type type) {
    return wrap(type, words_of(type) == 2 ? Bits{cell[1]} << 16 | cell[0] : cell[0]);
  }

  static void write(Word* cell, Type type, Bits bits) {
    cell[0] = static_cast<Word>(bits);
    if (words_of(type) == 2) cell[1] = static_cast<Word>(bits >> 16);
  }

  /// A variable that is declared again keeps what it held.
  Word* declare(const Variable& variable) {
    if (variable.address)
      refuse(fmt::format("lays `{}` over other memory", variable.name), variable.span);
    if (!storage_.contains(&variable)) count_steps(variable.type.words(), variable.span);
    return storage_.try_emplace(&variable, variable.type.words()).first->second.data();
  }

  void set(const Variable& variable, Bits bits) {
    write(declare(variable), variable.type.scalar, bits);
  }

  /// Null if the variable is neither declared here nor defined.
  Word* words_in(const Variable& variable) {
    if (const auto found = storage_.find(&variable); found != storage_.end())
      return found->second.data();
    const Statements* definition = definitions_(variable);
    if (definition == nullptr) return nullptr;
    Word* words = declare(variable);
    for (const auto& [offset, type, bits] : variable.initial) write(words + offset, type, bits);
    run(*definition);
    return words;
  }

  Word* cell_of(const Expr& load, bool writes) {
    const Variable& variable = *load.place.variable;
    Word* words = words_in(variable);
    if (words == nullptr) {
      refuse(fmt::format("{} the variable `{}`", writes ? "assigns" : "reads", variable.name),
             load.span);
    }
    std::int64_t offset = load.place.offset;
    for (const auto& [value, bound, stride] : load.place.indices) {
      const std::int64_t index = as_integer(value->type, value_of(*value));
      if (index < 0 || index >= bound) {
        refuse(
            fmt::format("uses index {}, outside the bound {} of `{}`", index, bound, variable.name),
            load.span);
      }
      offset += index * stride;
    }
    return words + offset;
  }

  Bits operate(const Expr& operation) {
    const std::vector<ExprPtr>& operands = operation.operands;
    std::array<Bits, 2> sources{};
    for (std::size_t turn = 0; turn < operands.size(); ++turn) {
      const std::size_t i = operation.reversed ? operands.size() - 1 - turn : turn;
      sources[i] = value_of(*operands[i]);
    }
    if (divides_by_zero(operation.op, operation.domain, sources[1]))
      refuse("divides by zero", operation.span);
    return compute(operation.op, operation.domain, sources[0], sources[1]);
  }

  Bits call(const Expr& call) {
    run(call.arguments);
    const Variable* result = call.place.variable;
    if (result != nullptr) set(*result, 0);
    run(*call.body);
    return result != nullptr ? read(declare(*result), call.type) : 0;
  }

  void assign(const Stmt& assignment) {
    const Expr& target = *assignment.target;
    if (target.kind != Expr::Kind::load)
      refuse(target.kind == Expr::Kind::base ? "moves an array" : "sends", target.span);
    Word* cell = target.has_effects() ? cell_of(target, true) : nullptr;
    const Bits bits = value_of(*assignment.value);
    write(cell != nullptr ? cell : cell_of(target, true), target.type, bits);
  }

  void count_steps(std::int64_t steps, const Span& span) {
    steps_ += steps;
    if (steps_ > max_constant_steps)
      refuse(fmt::format("takes more than {} steps", max_constant_steps), span);
  }

  Exit run(const Statements& statements) {
    for (const StmtPtr& statement : statements) {
      if (const Exit exit = run(*statement); exit != Exit::normally) return exit;
    }
    return Exit::normally;
  }

  Exit run(const Stmt& statement) {
    count_steps(1, statement.span);
    const ExprPtr& value = statement.value;
    switch (statement.kind) {
      case Stmt::Kind::block:
      case Stmt::Kind::phase: return run(statement.body);
      case Stmt::Kind::branch: return run(*statement.body[value_of(*value) != 0 ? 0 : 1]);
      case Stmt::Kind::unless_overlapping: return run(*statement.body[0]);
      case Stmt::Kind::repeat:
      case Stmt::Kind::forever:
        return repeat(statement, [&] { return !value || value_of(*value) != 0; });
      case Stmt::Kind::range: return run_range(statement);
      case Stmt::Kind::leave_loop: return Exit::from_loop;
      case Stmt::Kind::leave_function:
        if (value) assign(statement);
        return Exit::from_function;
      case Stmt::Kind::declare:
        declare(*statement.variable);
        if (value) set(*statement.variable, value_of(*value));
        break;
      case Stmt::Kind::assign: assign(statement); break;
      case Stmt::Kind::evaluate: value_of(*value); break;
      case Stmt::Kind::assertion:
        if (value_of(*value) == 0) refuse("fails an assertion", statement.span);
        break;
      case Stmt::Kind::print: refuse("prints", statement.span);
      case Stmt::Kind::parallel:
      case Stmt::Kind::spawn: refuse("starts a thread", statement.span);
      case Stmt::Kind::send_control:
      case Stmt::Kind::flip: refuse("sends", statement.span);
    }
    return Exit::normally;
  }

  Exit repeat(const Stmt& loop, const std::function<bool()>& begin_pass) {
    Exit exit = Exit::normally;
    while (exit == Exit::normally && begin_pass()) exit = run(*loop.body[0]);
    return exit == Exit::from_loop ? Exit::normally : exit;
  }

  Exit run_range(const Stmt& range) {
    const auto number = [&](const ExprPtr& bound, std::int64_t otherwise) {
      return bound ? as_integer(Type::i32, value_of(*bound)) : otherwise;
    };
    std::int64_t next = number(range.value, 0);
    const std::int64_t high = number(range.high, 0);
    const std::int64_t step = number(range.step, 1);
    if (step == 0) refuse("steps by 0", range.span);
    return repeat(range, [&] {
      const std::int64_t index = std::exchange(next, next + step);
      set(*range.variable, static_cast<Bits>(index));
      return !range.high || (step > 0 ? index < high : index > high);
    });
  }

  Span span_;
  const Definitions& definitions_;
  std::map<const Variable*, std::vector<Word>> storage_;
  std::int64_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace

Bits interpret(const Expr& value, const Span& span, const Definitions& definitions,
               const Indices& given) {
  return Interpreter(span, definitions, given).value_of(value);
}

}  // namespace weft::tungsten
