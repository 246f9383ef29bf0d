// Functions that are never called, and ranges that no loop runs over. They make no code, but a
// mistake in them is still an error.
#include <fmt/core.h>

#include <algorithm>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {
namespace {

using Role = ast::Declaration::Role;

/// Whether the right arguments might put the error right: constants, or arrays of another size.
bool depends_on_arguments(const Error& problem) {
  const std::string& code = problem.diagnostics()[0].code;
  return code == "not-constant" || code == "bad-size";
}

}  // namespace

/// An import is exempt: its functions may need names that only some of its users declare.
void Checker::offer(const void* written, const Span& span, Offer::Kind code) {
  if (span.file == program_.source && offered_.insert(written).second)
    offers_.push_back({written, code});
}

bool Checker::has_unused_code() const {
  return std::ranges::any_of(offers_,
                             [&](const Offer& offer) { return !used_.contains(offer.written); });
}

void Checker::note_uncalled_functions() {
  for (const Offer& offer : offers_) {
    const auto* callable = std::get_if<Callable>(&offer.code);
    if (callable == nullptr || used_.contains(offer.written)) continue;
    tree_.remarks.push_back(note(Code{"unused-function"}, callable->function->span,
                                 fmt::format("`{}` is never called", callable->function->name)));
  }
}

void Checker::rehearse_unused_code() {
  check_file();
  rehearsing_ = true;
  // Callers mostly stand below what they call, and checking one checks those too.
  while (!offers_.empty()) {
    const Offer offer = offers_.back();
    offers_.pop_back();
    if (used_.contains(offer.written)) continue;
    if (const auto* callable = std::get_if<Callable>(&offer.code)) {
      rehearse(*callable);
    } else {
      Stmt loop;
      set_bounds(loop, std::get<NamedRange>(offer.code));
    }
  }
}

void Checker::rehearse(const Callable& callable) {
  const ast::Function& function = *callable.function;
  const Within within(*this, new_scope(callable.scope));
  try {
    for (const ast::Declaration& parameter : function.parameters) {
      const ast::Declarator& declarator = parameter.declarators[0];
      bind(Space::value, declarator.name, declarator.span, stand_in(parameter));
    }
    expand(function, {}, function.span);
  } catch (const Error& problem) {
    if (!depends_on_arguments(problem)) throw;
    exits_ = {};
    calls_.clear();
    depth_ = 0;
  }
}

/// An argument of which nothing is known but its type.
Checker::Meaning Checker::stand_in(const ast::Declaration& parameter) {
  ast::Declarator declarator = parameter.declarators[0];
  if (parameter.role == Role::socket || parameter.role == Role::fifo) {
    Channel channel{{Operand::Kind::socket}};
    if (parameter.type.given())
      channel.type = scalar_type(parameter.type.name, parameter.type.span);
    return channel;
  }
  // Two elements of any type have room for a FIFO.
  const auto any_size =
      std::make_shared<ast::Expr>(ast::Expr{.span = declarator.span, .integer = 2});
  for (std::size_t i = 0; i < declarator.dimensions.size(); ++i) {
    if (i == 0 || !declarator.dimensions[i]) declarator.dimensions[i] = any_size;
  }
  Object object =
      new_object(declarator.name, declarator.span, declared_type(parameter, declarator));
  object.read_only = parameter.role == Role::constant;
  return object;
}

}  // namespace weft::tungsten
