#include "linker/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace weft::linker {
namespace {

const Value truth{std::int64_t{1}};
const Value falsehood{std::int64_t{0}};

/// Each name that the program reads anywhere, with the first place that does.
std::map<std::string, Span> mentions(const Program& program) {
  std::map<std::string, Span> names;
  for (const Expr& expr : program.expressions) {
    if (expr.kind == Expr::Kind::variable || expr.kind == Expr::Kind::param)
      names.try_emplace(program.spellings[expr.word], expr.span);
  }
  return names;
}

[[noreturn]] void refuse_unused(const std::string& name, const Program& program) {
  std::vector<std::string> candidates;
  for (const auto& [mentioned, where] : mentions(program)) candidates.push_back(mentioned);
  fail(Code{"unused-parameter"}, {program.source},
       fmt::format("`{}` is given, but the layout has no such parameter{}", name,
                   did_you_mean(name, candidates)));
}

Value parse_parameter(const std::string& name, std::string_view text, const Span& mention,
                      Program& program) {
  constexpr std::string_view wrapping = " \t'\"";
  text.remove_prefix(std::min(text.find_first_not_of(wrapping), text.size()));
  text = text.substr(0, text.find_last_not_of(wrapping) + 1);
  if (text.empty())
    fail(Code{"missing-parameter"}, mention, fmt::format("`{}=` has no value after it", name));
  if (const auto number = parse_number(text, mention)) return to_value(*number);
  if (text == "true" || text == "false") return text == "true" ? truth : falsehood;
  return Name{&program.spellings[program.spellings.intern(std::string{text})]};
}

}  // namespace

Variables::Variables(Program& program, const std::map<std::string, std::string>& parameters)
    : program_(program), meanings_(program.spellings.size()) {
  const std::map<std::string, Span> mentioned = mentions(program);
  for (const auto& [name, text] : parameters) {
    const auto mention = mentioned.find(name);
    if (mention == mentioned.end()) refuse_unused(name, program);
    meanings_[program.spellings.intern(name)].given =
        parse_parameter(name, text, mention->second, program);
  }
}

const Value* Variables::given(Spelling name) {
  Meanings& meanings = meanings_[name];
  meanings.given_was_read = true;
  return meanings.given ? &*meanings.given : nullptr;
}

const Value& Variables::read_parameter(const Expr& variable) {
  if (const Value* value = given(variable.word)) return *value;
  const std::string& name = program_.spellings[variable.word];
  if (name == "true" || name == "false") return name == "true" ? truth : falsehood;
  if (name == "terminal" || name == "arrayplace") refuse_unsupported(name, variable.span);

  std::vector<std::string> visible;
  for (Spelling other = 0; other < meanings_.size(); ++other) {
    if (find(other) != nullptr) visible.push_back(program_.spellings[other]);
  }
  Diagnostic problem = error(
      Code{"missing-parameter"}, variable.span,
      fmt::format("`{0}` has no value; give it as `{0}=VALUE`, or a default with `param {0} = "
                  "VALUE`{1}",
                  name, did_you_mean(name, visible)));
  if (std::ranges::count(program_.functions, variable.word, &Function::name) > 0)
    problem.notes.push_back({"to call the function, put its `(` right after the name"});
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

std::vector<Diagnostic> Variables::hidden_parameters() const {
  std::vector<Diagnostic> warnings;
  std::set<Spelling> seen;
  for (const Expr* statement : program_.statements) {
    if (statement->kind != Expr::Kind::let && statement->kind != Expr::Kind::assign) continue;
    const Meanings& meanings = meanings_[statement->word];
    if (!meanings.given || meanings.given_was_read || !seen.insert(statement->word).second)
      continue;
    warnings.push_back(warning(
        Code{"hidden-parameter"}, statement->span,
        fmt::format("the given value of `{0}` has no effect, since this binds `{0}`; write `param "
                    "{0} = …` for a default",
                    program_.spellings[statement->word])));
  }
  return warnings;
}

}  // namespace weft::linker
