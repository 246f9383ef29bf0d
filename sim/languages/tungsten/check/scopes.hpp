// Which declaration a name means.
//
// A name at file level may be used above its declaration. So all such names are first bound as
// Pending, and each is worked out, in the scope that declares it, when it is first looked up.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <variant>

#include "languages/tungsten/check/context.hpp"
#include "languages/tungsten/override.hpp"

namespace weft::tungsten {

/// Each kind of name is looked up apart from the others.
enum class Space : std::uint8_t { value, function, alias, tag };

/// A file-level declaration that has not been worked out yet.
struct Pending {
  const ast::Declaration* declaration = nullptr;
  const ast::Declarator* declarator = nullptr;  ///< Null for a record's tag.
  bool under_way = false;
};

/// What a name can be bound to.
using Entity = std::variant<Meaning, NamedRange, Callable, DataType, Pending>;

struct Binding {
  Span span;
  Entity entity;
};

struct Scope {
  Scope* outer = nullptr;
  std::map<std::pair<Space, std::string>, Binding> names;
  std::map<const ast::Record*, const Record*> records;
};

class Scopes : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  Scope* current() const { return current_; }
  bool at_file_level() const { return current_ == file_; }
  /// Makes an earlier scope the current one for as long as the result lives.
  Override<Scope*> resume(Scope* scope) { return {current_, scope}; }
  /// Likewise a new scope, inside `outer` or else inside the current one.
  Override<Scope*> enter(Scope* outer = nullptr) {
    return resume(&all_.emplace_back(Scope{outer != nullptr ? outer : current_}));
  }
  /// Starts a new scope, which lasts until the `resume` or `enter` round it ends.
  void open() { current_ = &all_.emplace_back(Scope{current_}); }
  void open_file() {
    open();
    file_ = current_;
  }

  /// In the current scope. Only a range may be bound again, which gives it new bounds.
  void bind(Space space, const std::string& name, const Span& span, const Entity& entity);
  /// Null for an unknown name; never Pending.
  Entity* find(Space space, const std::string& name);
  /// As `find`, but an unknown name is an error.
  Entity& require(Space space, const std::string& name, const Span& span);
  [[noreturn]] void unknown(Space space, const std::string& name, const Span& span) const;

 private:
  std::deque<Scope> all_;
  Scope* file_ = nullptr;
  Scope* current_ = nullptr;
};

}  // namespace weft::tungsten
