#include "languages/paint/evaluate/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "languages/paint/evaluate/builtins.hpp"
#include "languages/paint/evaluate/variables.hpp"
#include "languages/paint/limits.hpp"

namespace weft::paint {
namespace {

using Kind = Expr::Kind;

[[noreturn]] void refuse_depth(const Span& where, int limit, std::string_view what) {
  fail(Code{"layout-recursion"}, where, "more than {} {} are in progress; does the recursion end?",
       limit, what);
}

class Evaluator {
 public:
  Evaluator(Program& program, const Parameters& parameters, bool lenient, Printout& printout)
      : program_(program),
        printout_(printout),
        variables_(program, parameters, lenient, layout_.lists),
        callees_(program.spellings.size()),
        last_markings_(program.expressions.size()) {
    for (Spelling name = 0; name < callees_.size(); ++name) {
      const auto builtin = std::ranges::find(builtins(), program.spellings[name], &Builtin::name);
      if (builtin != builtins().end()) callees_[name].builtin = &*builtin;
    }
    for (const Function& function : program.functions) callees_[function.name].function = &function;
    layout_.binding_lists.intern({});
  }

  EvaluatedLayout run() && {
    layout_.span =
        program_.statements.empty() ? Span{program_.source} : program_.statements.back()->span;
    const Value last = run_statements();
    layout_.warnings = variables_.check_parameters();
    const auto* const whole = std::get_if<Region>(&last);
    if (whole == nullptr || !layout_.regions.has_pes(*whole)) {
      fail(Code{"empty-layout"}, layout_.span, "the last statement is the layout, and it gives {}",
           whole == nullptr ? describe(last) + ", not a region" : "a region of no PEs");
    }
    layout_.whole = *whole;
    return std::move(layout_);
  }

 private:
  /// A user's function hides a built-in one.
  struct Callee {
    const Function* function = nullptr;
    const Builtin* builtin = nullptr;
  };

  /// What one call of `paint`, `code` or `name` did last time.
  struct LastMarking {
    linking::NodeId before = 0;
    linking::NodeId after = 0;
    std::vector<Value> others;  ///< The arguments after the region.
  };

  Value run_statements() {
    try {
      return evaluate_all(program_.statements);
    } catch (const Error& failure) {
      std::vector<Diagnostic> diagnostics = failure.diagnostics();
      add_callers(diagnostics.front());
      throw Error{std::move(diagnostics)};
    }
  }

  /// The innermost few calls, and the outermost, which is the user's own.
  void add_callers(Diagnostic& problem) const {
    constexpr std::size_t most_shown = 3;
    std::vector<const Expr*> shown;
    for (std::size_t level = calls_.size(); level-- > 0;) {
      const Expr* const call = calls_[level];
      if ((shown.size() >= most_shown && level > 0) || std::ranges::count(shown, call) > 0)
        continue;
      shown.push_back(call);
      problem.notes.push_back(
          {fmt::format("in this call of `{}`", program_.spellings[call->word]), call->span});
    }
  }

  Value evaluate_all(const std::vector<const Expr*>& statements) {
    if (statements.empty()) return {};
    for (const Expr* statement : std::span{statements}.first(statements.size() - 1))
      evaluate(*statement);
    return evaluate(*statements.back());
  }

  /// Variables and literals are most of what a layout evaluates, so they take a short way.
  Value evaluate(const Expr& expr) {
    steps_.spend(1, expr.span);
    if (expr.kind == Kind::variable) return variables_.read(expr);
    if (expr.kind == Kind::number) return to_value(expr.number);
    if (expr.kind == Kind::quoted) return Name{&program_.spellings[expr.word], &expr};
    if (expr.kind == Kind::route) return expr.route;
    return evaluate_deeper(expr);
  }

  Value evaluate_deeper(const Expr& expr) {
    if (++depth_ > max_evaluation_depth)
      refuse_depth(expr.span, max_evaluation_depth, "expressions");
    const Value value = evaluate_compound(expr);
    --depth_;
    return value;
  }

  Value evaluate_compound(const Expr& expr) {
    switch (expr.kind) {
      case Kind::bindings: return evaluate_bindings(expr);
      case Kind::list: return evaluate_list(expr);
      case Kind::item: return evaluate_item(expr);
      case Kind::hole: return Hole{&expr};
      case Kind::binary: return evaluate_binary(expr);
      case Kind::logical_not: return std::int64_t{!holds(expr, 0)};
      case Kind::logical_and: return std::int64_t{holds(expr, 0) && holds(expr, 1)};
      case Kind::logical_or: return std::int64_t{holds(expr, 0) || holds(expr, 1)};
      case Kind::call: return evaluate_call(expr);
      case Kind::let:
      case Kind::assign: return evaluate_store(expr);
      case Kind::param: return evaluate_param(expr);
      case Kind::block: return evaluate_block(expr);
      case Kind::choice: return evaluate_choice(expr);
      case Kind::loop: return evaluate_loop(expr);
      case Kind::each: return evaluate_each(expr);
      default: return operand(expr, 0);  // A binding.
    }
  }

  Value operand(const Expr& expr, std::size_t index) { return evaluate(*expr.operands[index]); }

  bool holds(const Expr& expr, std::size_t index) {
    return to_condition(operand(expr, index), expr.operands[index]->span);
  }

  /// Leaves the operands' values on top of `arguments_`, and says where they start.
  std::size_t push_operands(const Expr& expr) {
    const std::size_t first = arguments_.size();
    // Copying the whole variant just after its parts were written stalls the processor.
    for (const Expr* each : expr.operands)
      std::visit([&](const auto& held) { arguments_.emplace_back(held); }, evaluate(*each));
    return first;
  }

  Value evaluate_binary(const Expr& expr) {
    const Value left = operand(expr, 0);
    return layout_.lists.combine(expr, left, operand(expr, 1));
  }

  Value evaluate_list(const Expr& list) {
    std::vector<Value> values;
    values.reserve(list.operands.size());
    for (const Expr* item : list.operands) values.push_back(evaluate(*item));
    return layout_.lists.make(std::move(values), list.span);
  }

  Value evaluate_item(const Expr& item) {
    const Value list = operand(item, 0);
    return item_of(item, list, operand(item, 1));
  }

  Value evaluate_bindings(const Expr& list) {
    const std::size_t first = push_operands(list);
    scratch_list_.entries.clear();
    for (std::size_t next = first; const Expr* written : list.operands)
      scratch_list_.entries.push_back({written, arguments_[next++]});
    arguments_.resize(first);
    return layout_.intern_bindings(scratch_list_, list.span);
  }

  /// A color is called after the first variable that holds it, alone or in a list.
  void offer_name(const Value& value, const Expr& store) {
    if (const auto* color = std::get_if<ColorId>(&value))
      layout_.colors.offer_name(*color, program_.spellings[store.word]);
    if (const auto* list = std::get_if<List>(&value); list != nullptr && list->items->has_colors) {
      layout_.lists.charge(*list, store.span);
      for (const Value& item : list->items->values) offer_name(item, store);
    }
  }

  Value evaluate_store(const Expr& expr) {
    const Value value = operand(expr, 0);
    offer_name(value, expr);
    if (expr.kind == Kind::let) {
      variables_.bind(expr.word, value);
    } else {
      variables_.assign(expr.word, value);
    }
    return value;
  }

  Value evaluate_param(const Expr& expr) {
    if (const Value* given = variables_.given(expr.word)) {
      variables_.bind(expr.word, *given);
    } else if (!expr.operands.empty()) {
      variables_.bind(expr.word, operand(expr, 0));
    }
    return {};
  }

  Value evaluate_block(const Expr& block) {
    const Variables::Scope scope = variables_.enter_block();
    const Value value = evaluate_all(block.operands);
    variables_.leave(scope);
    return value;
  }

  Value evaluate_choice(const Expr& expr) {
    if (holds(expr, 0)) return operand(expr, 1);
    return expr.operands.size() == 3 ? operand(expr, 2) : Region{};
  }

  Value evaluate_loop(const Expr& loop) {
    const std::int64_t low = to_integer(operand(loop, 0), loop.operands[0]->span);
    const std::int64_t high = to_integer(operand(loop, 1), loop.operands[1]->span);
    std::int64_t count = 0;
    if (high > low && (__builtin_sub_overflow(high, low, &count) || count > max_passes))
      fail(Code{"layout-work"}, loop.span, "this loop has more than {} passes", max_passes);
    std::vector<Region> passes;
    for (std::int64_t index = low; index < high; ++index) run_pass(loop, index, passes);
    return layout_.regions.overlay(std::move(passes), loop.span);
  }

  Value evaluate_each(const Expr& loop) {
    std::vector<Region> passes;
    for (const Value& item : items_of(operand(loop, 0), loop.operands[0]->span))
      run_pass(loop, item, passes);
    return layout_.regions.overlay(std::move(passes), loop.span);
  }

  void run_pass(const Expr& loop, const Value& index, std::vector<Region>& passes) {
    const Variables::Scope scope = variables_.enter_block();
    variables_.bind(loop.word, index);
    const Value value = evaluate(*loop.operands.back());
    variables_.leave(scope);
    if (const auto* region = std::get_if<Region>(&value)) passes.push_back(*region);
  }

  Value evaluate_call(const Expr& call) {
    const auto [function, builtin] = callees_[call.word];
    if (function != nullptr) return call_function(*function, call);
    if (builtin == nullptr) refuse_unknown(call);
    if (call.operands.size() < builtin->fewest || call.operands.size() > builtin->most)
      refuse_argument_count(call, builtin->usage);
    return builtin->run == nullptr ? evaluate_choice(call) : call_builtin(*builtin, call);
  }

  Value call_builtin(const Builtin& builtin, const Expr& call) {
    const std::size_t first = push_operands(call);
    const Call ready{call, std::span{arguments_}.subspan(first), layout_, printout_};
    const Value value = builtin.only_marks ? mark_again(builtin, ready) : builtin.run(ready);
    arguments_.resize(first);
    return value;
  }

  /// A loop over single tiles makes much the same call for each, a million times on a wafer.
  Value mark_again(const Builtin& builtin, const Call& call) {
    LastMarking& last = last_markings_[call.expr.index];
    const auto* const region = std::get_if<Region>(&call.arguments.front());
    const std::span<const Value> others = call.arguments.subspan(1);
    if (region == nullptr || region->node != last.before ||
        !std::ranges::equal(others, last.others)) {
      last.after = std::get<Region>(builtin.run(call)).node;
      last.before = std::get<Region>(call.arguments.front()).node;
      last.others.assign(others.begin(), others.end());
    }
    return Region{last.after, std::get<Region>(call.arguments.front()).corner};
  }

  Value call_function(const Function& function, const Expr& call) {
    if (call.operands.size() != function.parameters.size()) refuse_arguments(function, call);
    const std::size_t first = push_operands(call);
    if (std::ssize(calls_) == max_call_depth) refuse_depth(call.span, max_call_depth, "calls");
    calls_.push_back(&call);
    const Variables::Scope scope = variables_.enter_function();
    for (std::size_t next = first; const Spelling parameter : function.parameters)
      variables_.bind(parameter, arguments_[next++]);
    arguments_.resize(first);
    const Value value = evaluate_all(function.body->operands);
    variables_.leave(scope);
    calls_.pop_back();
    return value;
  }

  [[noreturn]] void refuse_arguments(const Function& function, const Expr& call) const {
    std::string parameters;
    for (const Spelling parameter : function.parameters)
      parameters += (parameters.empty() ? "" : " ") + program_.spellings[parameter];
    refuse_argument_count(call, fmt::format("{}({})", program_.spellings[call.word], parameters));
  }

  [[noreturn]] void refuse_unknown(const Expr& call) const {
    const std::string& name = program_.spellings[call.word];
    refuse_unsupported(name, call.span);
    std::vector<std::string> known;
    for (const Builtin& builtin : builtins()) known.emplace_back(builtin.name);
    const std::string listing = fmt::format("the built-in ones are {}", fmt::join(known, ", "));
    for (const Function& function : program_.functions)
      known.push_back(program_.spellings[function.name]);
    throw Error{error(Code{"unknown-layout-function"}, call.span, "there is no function `{}`{}",
                      name, did_you_mean(name, known))
                    .with_note(listing)};
  }

  const Program& program_;
  Printout& printout_;
  EvaluatedLayout layout_;
  Variables variables_;
  std::vector<Callee> callees_;             ///< By spelling.
  std::vector<LastMarking> last_markings_;  ///< By expression.
  std::vector<Value> arguments_;            ///< Of the calls whose arguments are being evaluated.
  std::vector<const Expr*> calls_;  ///< In progress. An Error leaves them here, to be named.
  BindingList scratch_list_;        ///< Saves an allocation for each list that is already known.
  linking::WorkMeter steps_{max_evaluation_steps, "steps to evaluate"};
  int depth_ = 0;
};

}  // namespace

EvaluatedLayout evaluate(Program& program, const Parameters& parameters, bool lenient,
                         Printout& printout) {
  return Evaluator{program, parameters, lenient, printout}.run();
}

}  // namespace weft::paint
