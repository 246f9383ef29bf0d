// Iterators and streams. Each is a descriptor (image/descriptor.hpp) in registers of its own, which
// the machine reads and moves on for every `name[]`.
//
//     iterator it = ∀lap ∀k in [0, 3) v[4 - 2 * k];
//
// becomes a walk that starts at v[4], with a level of stride 0 round one of three elements and
// stride −2. A stream has no walk of its own: assigning it copies another descriptor over it.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class DescriptorChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  Channel define_iterator(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_stream(const ast::Declaration& declaration, const ast::Declarator& declarator);
  /// For a parameter of a function that nothing calls.
  Channel stand_in(const ast::Declaration& parameter);
  /// What runs where a stream or a local iterator is declared.
  void start(const Channel& channel, const ast::Declarator& declarator, Statements& out);
  void reset(const ast::Expr& name, const Span& span, Statements& out);
  /// Checks `it.len = n`, if that is what the assignment is. It leaves the walk as it is.
  bool sets_length(const ast::Expr& assignment, Statements& out);

 private:
  Channel declare(const ast::Declarator& declarator, std::optional<Type> type,
                  DescriptorDeclaration descriptor = {});
  DescriptorShape walk_of(const Object& element, const Statements& loops, const Span& span);
  void rewind(const Channel& iterator, const Span& span, Statements& out);
};

}  // namespace weft::tungsten
