// Errors for what people bring from C, each with what to write instead.
#include "languages/tungsten/parse/parser.hpp"

namespace weft::tungsten {

/// None of these words is reserved, so each is known by what follows it.
void Parser::refuse_foreign_statement() const {
  const auto refuse_if = [&](bool found, const char* message) {
    if (found) fail(Code{"syntax"}, peek().span, message);
  };
  const auto heads_statement = [&] { return at("(", 1) && !at(";", past_brackets(1)); };
  const bool qualifies = at_word(1) && !at_bounds(1) && !state_.aliases.contains(peek().text);
  refuse_if(at("for") && (heads_statement() || at_bounds(2)),
            "there is no `for`; write `i in [0, N) statement`, or use `while`");
  refuse_if(at("switch") && heads_statement(), "there is no `switch`; use `if` and `else`");
  refuse_if(at("do") && at("{", 1), "there is no `do`; use `forever` and `break`");
  refuse_if(at("continue") && at(";", 1),
            "there is no `continue`; put the rest of the pass under an `if`");
  refuse_if(at("enum") && (at("{", 1) || (at_word(1) && at("{", 2))),
            "there is no `enum`; write `xp const A = 0, B = 1;`");
  refuse_if(at("static") && qualifies, "there is no `static`; declare the variable at file level");
  refuse_if(at("unsigned") && qualifies, "there is no `unsigned`; use `u16` or `u32`");
  refuse_if(at("phase") && qualifies && at("{", 2), "the name of a phase stands in double quotes");
  refuse_if(
      at_declaration() && at("(", 2) && at("{", past_brackets(2)),
      "a function is written `function name(sp x) -> sp { … }`, and the program `main { … }`");
  refuse_pointer();
}

/// A statement may start with either word, but none goes on like this.
void Parser::refuse_step_word() const {
  const bool has_amount =
      peek(1).kind == Token::Kind::integer || at("-", 1) ||
      (at_word(1) && !at_bounds(1) && !at(";", 2) && !at("=", 2) && !at(",", 2) && !at("[", 2));
  if ((at("step") || at("by")) && has_amount && !state_.type_names.contains(peek().text))
    fail(Code{"syntax"}, peek().span, "the step of a range stands third, as in `[0, N, 2)`");
}

void Parser::refuse_pointer() const {
  if (!at_type(0) || !at("*", 1)) return;
  fail(Code{"syntax"}, peek(1).span,
       "there are no pointers; an array passes by reference, as in `function f(sp a[])`");
}

}  // namespace weft::tungsten
