#include "languages/paint/evaluate/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "languages/paint/evaluate/builtins.hpp"
#include "languages/paint/parse/parser.hpp"

namespace weft::paint {
namespace {

const Value truth{std::int64_t{1}};
const Value falsehood{std::int64_t{0}};

/// Each name that the program reads anywhere, bound or not, with the first place that does.
std::map<std::string, Span> mentions(const Program& program) {
  std::map<std::string, Span> names;
  for (const Expr& expr : program.expressions) {
    if (expr.mentions_variable()) names.try_emplace(program.spellings[expr.word], expr.span);
  }
  return names;
}

/// Of a name that the program never mentions.
std::string hint_at_parameter(const std::string& name, Program& program) {
  std::vector<std::string> names;
  for (const auto& [mentioned, where] : mentions(program)) names.push_back(mentioned);
  const std::optional<std::string> nearest = nearest_name(name, names);
  const bool helps = nearest && is_parameter(program, program.spellings.intern(*nearest));
  return helps ? did_you_mean(name, names) : "";
}

/// What a name with no value may have been meant as, if not as a parameter.
std::string other_intent(const Expr& variable, const Program& program) {
  const std::string& name = program.spellings[variable.word];
  if (std::ranges::count(program.functions, variable.word, &Function::name) > 0 ||
      std::ranges::count(builtins(), name, &Builtin::name) > 0)
    return "to call the function, put its `(` right after the name";
  if (name == "return") return "there is no `return`: a function's value is its last statement";
  const bool is_listed = std::ranges::any_of(program.expressions, [&](const Expr& list) {
    return list.kind == Expr::Kind::list && std::ranges::count(list.operands, &variable) > 0;
  });
  if (is_listed && is_route_word(name))
    return "this is read as a list; a route needs one `>` or `X` between its inputs and its "
           "outputs";
  const bool stands_for_name = std::ranges::any_of(program.expressions, [&](const Expr& call) {
    return call.kind == Expr::Kind::call && call.operands.size() > 1 &&
           call.operands[1] == &variable &&
           (program.spellings[call.word] == "code" || program.spellings[call.word] == "name");
  });
  return stands_for_name ? fmt::format("if this is the name itself, write `'{}`", name) : "";
}

/// The numbers of "[1, 2 3]". None for a text that is not in brackets.
std::optional<std::vector<Value>> parse_numbers(const std::string& name, std::string_view text,
                                                const Span& mention) {
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  std::string words{text.substr(1, text.size() - 2)};
  std::ranges::replace(words, ',', ' ');
  std::istringstream stream{words};
  std::vector<Value> numbers;
  for (std::string word; stream >> word;) {
    const std::optional<Number> number = parse_number(word, mention);
    if (!number) {
      fail(Code{"layout-type"}, mention,
           "`{}` is given a list with `{}` in it; a list parameter holds only numbers", name, word);
    }
    numbers.push_back(to_value(*number));
  }
  return numbers;
}

Value parse_parameter(const std::string& name, std::string_view text, const Span& mention,
                      Program& program, Lists& lists) {
  constexpr std::string_view wrapping = " \t'\"";
  text.remove_prefix(std::min(text.find_first_not_of(wrapping), text.size()));
  text = text.substr(0, text.find_last_not_of(wrapping) + 1);
  if (text.empty()) fail(Code{"missing-parameter"}, mention, "`{}=` has no value after it", name);
  if (const auto number = parse_number(text, mention)) return to_value(*number);
  if (auto numbers = parse_numbers(name, text, mention))
    return lists.make(std::move(*numbers), mention);
  if (text == "true" || text == "false") return text == "true" ? truth : falsehood;
  return Name{&program.spellings[program.spellings.intern(std::string{text})]};
}

}  // namespace

Variables::Variables(Program& program, const Parameters& parameters, bool lenient, Lists& lists)
    : program_(program), lenient_(lenient), meanings_(program.spellings.size()) {
  const std::map<std::string, Span> mentioned = mentions(program);
  for (const auto& [name, text] : parameters) {
    const auto mention = mentioned.find(name);
    if (mention == mentioned.end()) {
      report_unused(name, {program.source}, hint_at_parameter(name, program));
      continue;
    }
    meanings_[program.spellings.intern(name)].given =
        parse_parameter(name, text, mention->second, program, lists);
  }
  const auto calls_terminal = [&](const Expr& expr) {
    return expr.kind == Expr::Kind::call && program.spellings[expr.word] == "terminal" &&
           std::ranges::count(program.functions, expr.word, &Function::name) == 0;
  };
  for (Spelling name = 0; name < meanings_.size(); ++name) {
    const std::string& text = program.spellings[name];
    std::optional<Value>& predefined = meanings_[name].predefined;
    if (text == "true" || text == "false") predefined = text == "true" ? truth : falsehood;
    // Elsewhere it is a parameter like any other, and is missed if it is not given.
    if (text == core_port && std::ranges::any_of(program.expressions, calls_terminal))
      predefined = Name{&text};
  }
}

const Value* Variables::given(Spelling name) {
  Meanings& meanings = meanings_[name];
  meanings.given_was_read = true;
  return meanings.given ? &*meanings.given : nullptr;
}

const Value& Variables::read_parameter(const Expr& variable) {
  if (const Value* value = given(variable.word)) return *value;
  if (const std::optional<Value>& value = meanings_[variable.word].predefined) return *value;
  const std::string& name = program_.spellings[variable.word];
  if (name == "while") refuse_unsupported(name, variable.span);

  std::vector<std::string> visible;
  for (Spelling other = 0; other < meanings_.size(); ++other) {
    if (find(other) != nullptr) visible.push_back(program_.spellings[other]);
  }
  Diagnostic problem =
      error(Code{"missing-parameter"}, variable.span,
            "`{0}` has no value; give it as `{0}=VALUE`, or a default with `param {0} = "
            "VALUE`{1}",
            name, did_you_mean(name, visible));
  if (std::string hint = other_intent(variable, program_); !hint.empty())
    problem.notes.push_back({std::move(hint)});
  throw Error{std::move(problem)};
}

void Variables::bind(Spelling name, const Value& value) {
  Meanings& meanings = meanings_[name];
  if (open_scopes_ == 0) {
    meanings.global = value;
    return;
  }
  locals_.push_back({name, meanings.local, value});
  meanings.local = locals_.size();
}

void Variables::assign(Spelling name, const Value& value) {
  if (Value* const variable = find(name)) {
    *variable = value;
  } else if (meanings_[name].given) {
    meanings_[name].global = value;
  } else {
    bind(name, value);
  }
}

Variables::Scope Variables::enter_block() {
  ++open_scopes_;
  return {locals_.size(), frame_};
}

Variables::Scope Variables::enter_function() {
  const Scope scope = enter_block();
  frame_ = locals_.size();
  return scope;
}

void Variables::leave(Scope scope) {
  for (; locals_.size() > scope.locals; locals_.pop_back())
    meanings_[locals_.back().name].local = locals_.back().hidden;
  frame_ = scope.frame;
  --open_scopes_;
}

void Variables::report_unused(const std::string& name, const Span& where, std::string_view hint) {
  Diagnostic found = error(Code{"unused-parameter"}, where,
                           "`{}` is given, but the layout has no such parameter{}", name, hint);
  if (!lenient_) throw Error{std::move(found)};
  found.severity = Severity::warning;
  warnings_.push_back(std::move(found));
}

std::vector<Diagnostic> Variables::check_parameters() {
  for (Spelling name = 0; name < meanings_.size(); ++name) {
    const Meanings& meanings = meanings_[name];
    if (!meanings.given || meanings.given_was_read || is_parameter(program_, name)) continue;
    const std::string& text = program_.spellings[name];
    const auto let = std::ranges::find_if(
        program_.statements, [&](const Expr* statement) { return statement->stores(name); });
    if (let == program_.statements.end()) {
      report_unused(text, mentions(program_).at(text), ": this is a local name");
    } else {
      report_unused(
          text, (*let)->span,
          fmt::format(": this binds the name; for a default, write `param {} = …`", text));
    }
  }
  return std::move(warnings_);
}

}  // namespace weft::paint
