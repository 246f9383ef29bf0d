#include "languages/reference/evaluator.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <deque>
#include <set>
#include "languages/reference/numbers.hpp"

namespace weft::reference {
namespace {

namespace ast = tungsten::ast;
using ast::Expr;
using ast::Stmt;
using Form = Expr::Kind;
using enum Scalar;

/// A variable, a row or an element.
struct Place {
  Scalar type = bare;
  std::vector<int> shape;
  std::shared_ptr<int> base;  ///< Shared by all that see the array move.
  int offset = 0;             ///< In words.
  int first = 0;              ///< `&a[k]` counts its indices from k.

  int words() const {
    int words = words_in(type);
    for (const int extent : shape) words *= extent;
    return words;
  }
  int address() const { return *base + offset; }
};

/// What an iterator or a stream has of its own.
struct Walk {
  const ast::Declarator* iterator = nullptr;
  std::int64_t used = 0;  ///< Elements.
};

struct Name {
  Place place;
  std::optional<Number> constant;
  std::shared_ptr<Walk> walk;
};
using Names = std::map<std::string, Name>;

void find_all(const Expr& e, Form form, std::vector<const Expr*>& found) {
  if (e.kind == form) found.push_back(&e);
  for (const auto& operand : e.operands) find_all(*operand, form, found);
}

std::vector<const Expr*> all(const Expr& e, Form form) {
  std::vector<const Expr*> found;
  find_all(e, form, found);
  return found;
}

bool mentions(const Expr& e, const std::string& name) {
  return std::ranges::count(all(e, Form::name), name, &Expr::text) > 0;
}

class Evaluator {
 public:
  Variables run(const ast::Program& program) {
    for (const auto& statement : program.statements) execute(*statement);
    globals_ = names_;
    if (functions_.contains("main")) execute(*functions_["main"]->body);
    Variables variables;
    for (const auto& [name, place] : declared_) {
      const auto start = memory_.begin() + place.address();
      variables[name].assign(start, start + place.words());
    }
    return variables;
  }

 private:
  struct Return {
    Number value;
  };
  /// The values that each `∑` of a statement has been given to add up.
  using Terms = std::map<const Expr*, std::vector<Number>>;

  // Memory.

  Number load(const Place& place) const {
    const std::uint32_t high = words_in(place.type) == 2 ? memory_.at(place.address() + 1) : 0;
    return from_bits(place.type, high << 16 | memory_.at(place.address()));
  }

  Number store(const Place& place, Number number) {
    const std::uint32_t bits = bits_of(converted(number, place.type));
    memory_.at(place.address()) = bits & 0xffff;
    if (words_in(place.type) == 2) memory_.at(place.address() + 1) = bits >> 16;
    return load(place);
  }

  Place allocate(Scalar type, std::vector<int> shape = {}) {
    Place place{type, std::move(shape), std::make_shared<int>(memory_.size())};
    memory_.resize(memory_.size() + place.words() + place.words() % 2);
    return place;
  }

  Place place_of(const Expr& e) {
    if (e.kind == Form::name) return names_.at(e.text).place;
    Place place = place_of(*e.operands[0]);
    if (e.kind != Form::index) return place;
    // The manual does not say what becomes of the variables beside such a constant.
    const Expr& written = *e.operands[1];
    const bool takes_true_value = has_wrapped_operand(written);
    if (takes_true_value && !is_xp_constant(written)) throw Unspecified{};
    // Its operators take true values, but their result still has its type.
    const Number found = value(written, i32, takes_true_value);
    const std::int64_t index = converted(converted(found, found.type), i32).whole + place.first;
    if (index < 0 || index >= place.shape[0]) throw Faulted{};
    place.shape.erase(place.shape.begin());
    place.offset += static_cast<int>(index) * place.words();
    place.first = 0;
    return place;
  }

  /// Null unless `e` is the `it[]` of an iterator or a stream.
  Walk* walk_of(const Expr& e) { return names_.at(e.operands[0]->text).walk.get(); }

  /// The ranges count as the digits of a number do.
  Place next_in(Walk& walk) {
    const Names outside = names_;
    std::int64_t rest = walk.used++;
    const std::vector<ast::Range>& ranges = walk.iterator->ranges;
    for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
      const std::int64_t low = as(i32, *range->low).whole;
      const std::int64_t passes =
          &*range == &ranges.front() ? rest + 1 : as(i32, *range->high).whole - low;
      names_[range->name] = {{i32}, Number{i32, low + rest % passes}};
      rest /= passes;
    }
    Place element = place_of(*walk.iterator->initializer);
    names_ = outside;
    return element;
  }

  /// Of numbers and `xp` constants alone.
  bool is_xp_constant(const Expr& e) const {
    if (e.kind == Form::name) return names_.at(e.text).constant && type_of(e) == xp;
    if (e.kind == Form::integer) return true;
    return !e.operands.empty() && e.kind != Form::channel && type_of(e) != u16 &&
           !functions_.contains(e.text) &&
           std::ranges::all_of(e.operands, [&](const auto& it) { return is_xp_constant(*it); });
  }

  bool has_wrapped_operand(const Expr& e) {
    return e.kind != Form::index && std::ranges::any_of(e.operands, [&](const auto& operand) {
             return has_wrapped_operand(*operand) ||
                    (is_xp_constant(*operand) &&
                     value(*operand, bare, true).whole != value(*operand, bare).whole);
           });
  }

  /// An array argument, as a parameter of one dimension sees it.
  Place view_of(const Expr& e) {
    const bool is_part = e.kind == Form::unary && e.operands[0]->kind == Form::index;
    Place view = place_of(is_part ? *e.operands[0]->operands[0] : e);
    view.shape = {view.words() / words_in(view.type)};
    if (is_part) view.first = static_cast<int>(as(i32, *e.operands[0]->operands[1]).whole);
    return view;
  }

  // Expressions.

  /// The type that an expression has by itself, which its neighbor's bare numbers take.
  Scalar type_of(const Expr& e) const {
    const auto of = [&](int operand) { return type_of(*e.operands[operand]); };
    switch (e.kind) {
      case Form::integer: return bare;
      case Form::real: return sp;
      case Form::name: return names_.at(e.text).place.type;
      case Form::member: return u16;
      case Form::sum: return words_in(of(0)) == 1 ? i32 : of(0);
      case Form::cast: return scalar_named(e.text);
      case Form::unary: return e.text == "!" ? xp : of(0);
      case Form::conditional: return common_type(of(1), of(2));
      case Form::binary:
        if (is_comparison(e.text) || e.text == "&&" || e.text == "||") return xp;
        return is_shift(e.text) ? of(0) : common_type(of(0), of(1));
      case Form::call:
        if (functions_.contains(e.text)) return scalar_named(functions_.at(e.text)->result.name);
        if (e.text == "bitcast") return scalar_named(e.operands[0]->text);
        if (is_real_function(e.text)) return sp;
        return e.text == "abs" ? of(0) : common_type(of(0), of(1));
      default: return of(0);
    }
  }

  /// `wanted` is the type that the expression's place calls for. If `exact`, 16-bit arithmetic does
  /// not wrap.
  Number value(const Expr& e, Scalar wanted, bool exact = false) {
    switch (e.kind) {
      case Form::integer: return converted({bare, e.integer}, wanted == sp ? sp : bare);
      case Form::real: return {.type = sp, .real = e.real};
      case Form::name:
        if (const std::optional<Number>& constant = names_.at(e.text).constant)
          return exact ? *constant : converted(*constant, constant->type);
        return load(place_of(e));
      case Form::index: return load(place_of(e));
      case Form::channel: {
        if (Walk* walk = walk_of(e)) return load(next_in(*walk));
        const Number oldest = queue_.front();
        queue_.pop_front();
        return oldest;
      }
      case Form::member: return {u16, place_of(e).address()};
      case Form::cast: return as(scalar_named(e.text), *e.operands[0], exact);
      case Form::unary:
        exact &= e.text != "~";
        return operate(e.text, value(*e.operands[0], e.text == "-" ? wanted : bare, exact), exact);
      case Form::binary: return binary(e, wanted, exact);
      case Form::conditional: {
        const bool holds = value(*e.operands[0], bare, exact).is_true();
        const Scalar type = type_of(e) == bare ? wanted : type_of(e);
        const Number chosen = value(*e.operands[holds ? 1 : 2], type, exact);
        return exact && words_in(type) == 1 ? Number{type, chosen.whole} : converted(chosen, type);
      }
      case Form::call: return call(e, wanted, exact);
      case Form::sum: return total(e, converted({}, type_of(e)));
      default: return assign(e);
    }
  }

  Number as(Scalar type, const Expr& e, bool exact = false) {
    return converted(value(e, type, exact), type);
  }

  Number binary(const Expr& e, Scalar wanted, bool exact) {
    const bool keeps_whole = is_shift(e.text) || e.text.find_first_of("%&|^") == 0;
    if (is_comparison(e.text) || (keeps_whole && wanted == sp)) wanted = bare;
    const auto operand = [&](int which) {
      const Scalar other = type_of(*e.operands[1 - which]);
      return value(*e.operands[which], other == bare ? wanted : other, exact);
    };
    const Number left = operand(0);
    const Number result = operate(e.text, left, operand(1), exact);
    // Only constants are sure to have more than 32 bits, and bounds may hold variables.
    if (exceeds_32_bits(result) && !globals_.empty()) throw Unspecified{};
    return result;
  }

  Number total(const Expr& sum, Number start) {
    for (const Number term : terms_[&sum]) start = operate("+", start, converted(term, start.type));
    return start;
  }

  /// `t = ∑ e` adds in the type in which `t` and `e` meet.
  Number assign_sum(const Expr& e) {
    const Expr& sum = *e.operands[1];
    const Scalar type = common_type(type_of(*e.operands[0]), type_of(*sum.operands[0]));
    const Number right = total(sum, converted({}, type));
    try {
      const Place target = place_of(*e.operands[0]);
      const Number result = e.text.empty() ? right : operate(e.text, load(target), right);
      if (e.text == "+" && bits_of(result) != bits_of(total(sum, converted(load(target), type))))
        throw Unspecified{};
      return store(target, result);
    } catch (const Faulted&) {
      if (e.text == "+" && terms_[&sum].empty()) throw Unspecified{};
      throw;
    }
  }

  Number assign(const Expr& e) {
    const Expr& left = *e.operands[0];
    if (Walk* walk = left.kind == Form::channel ? walk_of(left) : nullptr) {
      const Number right = value(*e.operands[1], type_of(left));
      return store(next_in(*walk), right);
    }
    if (left.kind == Form::channel) return queue_.emplace_back(as(type_of(left), *e.operands[1]));
    if (left.kind == Form::member) {
      *place_of(left).base = static_cast<int>(as(u16, *e.operands[1]).whole);
      return {};
    }
    if (e.kind == Form::assign && e.operands[1]->kind == Form::braces) {
      assign_list(place_of(left), *e.operands[1]);
      return {};
    }
    if (e.kind == Form::assign && e.operands[1]->kind == Form::sum) return assign_sum(e);
    if (e.text.empty()) {
      const Number right = value(*e.operands[1], type_of(left));
      return store(place_of(left), right);
    }
    const Place target = place_of(left);
    const Number old = load(target);
    const Number right =
        e.kind == Form::assign ? value(*e.operands[1], target.type) : Number{bare, 1};
    const Number stored = store(target, operate(e.text, old, right));
    return e.kind == Form::assign ? stored : old;
  }

  /// `a = {x, y}` works out every value before it stores one.
  void assign_list(const Place& array, const Expr& list) {
    std::vector<Number> values;
    for (const auto& item : list.operands) values.push_back(value(*item, array.type));
    values.resize(array.words() / words_in(array.type));
    for (Place element = array; const Number number : values) {
      store(element, number);
      element.offset += words_in(array.type);
    }
  }

  Number call(const Expr& e, Scalar wanted, bool exact) {
    if (e.text == "min" || e.text == "max") return binary(e, wanted, exact);
    if (e.text == "abs") return operate(e.text, value(*e.operands[0], wanted, exact), exact);
    if (is_real_function(e.text)) return operate(e.text, value(*e.operands[0], sp, exact), exact);
    if (e.text == "bitcast") return from_bits(type_of(e), bits_of(value(*e.operands[1], bare)));

    const ast::Function& function = *functions_.at(e.text);
    const bool at_file_level = globals_.empty();
    if (at_file_level) globals_ = names_;
    Names inside = globals_;
    for (std::size_t i = 0; i < e.operands.size(); ++i) {
      const ast::Declarator& parameter = function.parameters[i].declarators[0];
      const bool is_array = !parameter.dimensions.empty();
      const Scalar type = scalar_named(function.parameters[i].type.name);
      const Place place = is_array ? view_of(*e.operands[i]) : allocate(type);
      if (!is_array) store(place, value(*e.operands[i], type));
      inside[parameter.name] = {place};
    }
    const Names outside = std::exchange(names_, inside);
    const Scalar outer_result = std::exchange(result_, type_of(e));
    Number returned = converted({}, result_);
    try {
      execute(*function.body);
    } catch (const Return& leaving) {
      returned = leaving.value;
    }
    names_ = outside;
    if (at_file_level) globals_.clear();
    result_ = outer_result;
    return returned;
  }

  // Statements.

  void execute(const Stmt& s) {
    switch (s.kind) {
      case Stmt::Kind::declaration:
        for (const ast::Declarator& each : s.declaration.declarators) declare(s.declaration, each);
        return;
      case Stmt::Kind::function: functions_[s.function->name] = s.function.get(); return;
      case Stmt::Kind::reset: names_.at(s.value->text).walk->used = 0; return;
      case Stmt::Kind::expression: value(*s.value, bare); return;
      case Stmt::Kind::leave_function: throw Return{as(result_, *s.value)};

      case Stmt::Kind::loop: run_nest(s); return;
      case Stmt::Kind::branch:
        if (value(*s.value, bare).is_true()) return execute(*s.body[0]);
        if (s.body.size() > 1) execute(*s.body[1]);
        return;
      default:
        const Names outside = names_;
        for (const auto& statement : s.body) execute(*statement);
        names_ = outside;
    }
  }

  void declare(const ast::Declaration& declaration, const ast::Declarator& declarator) {
    const Scalar type = scalar_named(declaration.type.name);
    const Expr* initial = declarator.initializer.get();
    if (declaration.role == ast::Declaration::Role::fifo) {
      names_[declarator.name] = {{type}};
      declared_.erase(initial->operands[0]->operands[0]->text);
      return;
    }
    if (declaration.is_channel()) {
      const Walk walk =
          declarator.ranges.empty() ? *names_.at(initial->text).walk : Walk{&declarator};
      names_[declarator.name] = {{type}, std::nullopt, std::make_shared<Walk>(walk)};
      return;
    }
    if (declaration.role != ast::Declaration::Role::variable) {
      const Number number = value(*initial, type, true);
      const bool keeps =
          words_in(type) == 1 && words_in(number.type) == 1 && (type == xp || number.whole >= 0);
      names_[declarator.name] = {{type},
                                 keeps ? Number{type, number.whole} : converted(number, type)};
      return;
    }
    std::vector<int> shape;
    for (const auto& size : declarator.dimensions)
      shape.push_back(static_cast<int>(as(i32, *size, true).whole));
    const Place place = allocate(type, shape);
    if (declarator.address) *place.base = place_of(*declarator.address).address();
    if (initial && shape.empty()) store(place, value(*initial, type));
    if (initial && !shape.empty()) assign_list(place, *initial);
    names_[declarator.name] = {place};
    if (globals_.empty())
      declared_[declarator.name] = {type, shape, std::make_shared<int>(place.address())};
  }

  void loop(std::span<const ast::Range> ranges, const std::function<void()>& body) {
    if (ranges.empty()) return body();
    const std::int64_t low = as(i32, *ranges[0].low, true).whole;
    const std::int64_t high = as(i32, *ranges[0].high, true).whole;
    const std::int64_t step = ranges[0].step ? as(i32, *ranges[0].step, true).whole : 1;
    if (step == 0) throw Faulted{};
    if (ranges[0].step && std::abs(high - low) + std::abs(step) > INT32_MAX) throw Unspecified{};
    const Names outside = names_;
    for (std::int64_t index = low; step > 0 ? index < high : index > high; index += step) {
      if (++passes_ > max_passes) throw Unspecified{};
      names_[ranges[0].name] = {{i32}, Number{i32, index}};
      loop(ranges.subspan(1), body);
    }
    names_ = outside;
  }

  void run_nest(const Stmt& outermost) {
    std::vector<ast::Range> nest;
    const Stmt* body = &outermost;
    std::set<std::string> braced;
    while (body->kind == Stmt::Kind::loop) {
      nest.insert(nest.end(), body->ranges.begin(), body->ranges.end());
      for (body = body->body[0].get(); body->kind == Stmt::Kind::block && body->body.size() == 1;
           body = body->body[0].get())
        braced.insert(nest.back().name);
    }
    const bool is_guarded = body->kind == Stmt::Kind::branch;
    const Stmt& statement = is_guarded ? *body->body[0] : *body;
    if (!statement.value || all(*statement.value, Form::sum).empty())
      return loop(nest, [&] { execute(*body); });
    run_sum(nest, braced, is_guarded ? body->value.get() : nullptr, statement);
  }

  /// Gathers the terms in index order, and only then runs the statement for each target.
  void run_sum(std::span<const ast::Range> nest, const std::set<std::string>& braced,
               const Expr* condition, const Stmt& statement) {
    const auto is_kept = [&](const ast::Range& range) {
      const Expr& e = *statement.value;
      return e.kind == Form::assign && mentions(*e.operands[0], range.name);
    };
    const auto only_repeats = [&](const ast::Range& range) {
      return braced.contains(range.name) && !mentions(*statement.value, range.name) &&
             (!condition || !mentions(*condition, range.name));
    };
    auto start = nest.end();
    for (auto range = nest.end(); range != nest.begin();) {
      --range;
      if (is_kept(*range) ? !is_kept(nest.back()) : start != nest.end() && only_repeats(*range))
        break;
      if (!is_kept(*range)) start = range;
    }
    std::vector<ast::Range> kept;
    std::copy_if(start, nest.end(), std::back_inserter(kept), is_kept);
    const auto target = [&] {
      std::vector<std::int64_t> indices;
      for (const ast::Range& range : kept) indices.push_back(names_[range.name].constant->whole);
      return indices;
    };
    const bool picks = condition && std::any_of(start, nest.end(), [&](const ast::Range& range) {
                         return !is_kept(range) && mentions(*condition, range.name);
                       });
    const auto holds = [&] { return !condition || value(*condition, bare).is_true(); };

    loop({nest.begin(), start}, [&] {
      std::map<std::vector<std::int64_t>, Terms> gathered;
      loop({start, nest.end()}, [&] {
        if (!holds()) return;
        for (const Expr* sum : all(*statement.value, Form::sum))
          gathered[target()][sum].push_back(value(*sum->operands[0], bare));
      });
      std::vector<std::vector<std::int64_t>> targets;
      std::size_t passes = 0;
      loop(kept, [&] {
        ++passes;
        if (picks || holds()) targets.push_back(target());
      });
      if (passes > max_targets) throw Unspecified{};
      const Names outside = names_;
      for (auto range = start; range != nest.end(); ++range) names_[range->name] = {{i32}};
      for (const std::vector<std::int64_t>& indices : targets) {
        for (std::size_t i = 0; i < kept.size(); ++i)
          names_[kept[i].name] = {{i32}, Number{i32, indices[i]}};
        terms_ = gathered[indices];
        execute(statement);
      }
      names_ = outside;
    });
  }

  static constexpr int max_passes = 2000;
  /// A sum may have no room for more totals than its target has elements. Few arrays have fewer.
  static constexpr std::size_t max_targets = 8;

  std::vector<std::uint16_t> memory_;
  Names names_;
  Names globals_;  ///< Empty at file level.
  std::map<std::string, Place> declared_;
  std::map<std::string, const ast::Function*> functions_;
  Scalar result_ = bare;
  Terms terms_;
  std::deque<Number> queue_;
  int passes_ = 0;
};

}  // namespace

Variables evaluate(const ast::Program& program) { return Evaluator().run(program); }

}  // namespace weft::reference
