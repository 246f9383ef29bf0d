#include "languages/tungsten/check/scopes.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

void Scopes::bind(Space space, const std::string& name, const Span& span, const Entity& entity) {
  const auto [entry, added] = current_->names.try_emplace({space, name}, Binding{span, entity});
  if (added) return;
  Binding& first = entry->second;
  if (!std::holds_alternative<NamedRange>(entity) ||
      !std::holds_alternative<NamedRange>(first.entity)) {
    throw Error(error(Code{"duplicate-name"}, span, "`{}` is already declared", name)
                    .with_note("the first declaration is here", first.span));
  }
  first = {span, entity};
}

Entity* Scopes::find(Space space, const std::string& name) {
  for (Scope* scope = current_; scope != nullptr; scope = scope->outer) {
    const auto entry = scope->names.find({space, name});
    if (entry == scope->names.end()) continue;
    Binding& binding = entry->second;
    if (auto* pending = std::get_if<Pending>(&binding.entity)) {
      if (std::exchange(pending->under_way, true))
        fail(Code{"circular-definition"}, binding.span, "`{}` is defined in terms of itself", name);
      const Nesting nesting = builder_.descend(binding.span);
      const auto declaring = resume(scope);
      binding.entity = declarations_.define_pending(*pending);
    }
    return &binding.entity;
  }
  return nullptr;
}

Entity& Scopes::require(Space space, const std::string& name, const Span& span) {
  if (Entity* entity = find(space, name)) return *entity;
  unknown(space, name, span);
}

void Scopes::unknown(Space space, const std::string& name, const Span& span) const {
  ast::refuse_unsupported(name, span);
  std::vector<std::string> known;
  if (space == Space::function) known = builtin_function_names();
  if (space == Space::alias) known = ast::builtin_type_names();
  for (const Scope* scope = current_; scope != nullptr; scope = scope->outer) {
    for (const auto& [key, binding] : scope->names) {
      if (key.first == space) known.push_back(key.second);
    }
  }
  constexpr std::array<std::string_view, 4> nouns{"name", "function", "type", "struct or union"};
  std::string hint = name.starts_with("CE_") && !program_.imports_arch_header
                         ? "; is `import arch_hdr;` missing?"
                         : did_you_mean(name, known);
  if (hint.empty() && space == Space::alias) {
    for (int i = 0; i < ast::builtin_type_count; ++i) {
      const auto type = static_cast<Type>(i);
      hint += i == 0 ? "; the scalar types are " : i + 1 < ast::builtin_type_count ? ", " : " and ";
      hint += fmt::format("`{}`{}", ast::type_name(type), is_float(type) ? " (a float)" : "");
    }
  }
  Diagnostic problem = error(Code{"unknown-name"}, span, "unknown {} `{}`{}",
                             nouns[static_cast<std::size_t>(space)], name, hint);
  if (space == Space::function) {
    problem.notes.push_back(
        {fmt::format("the built-in functions are {}", fmt::join(builtin_function_names(), ", "))});
  }
  throw Error(std::move(problem));
}

}  // namespace weft::tungsten
