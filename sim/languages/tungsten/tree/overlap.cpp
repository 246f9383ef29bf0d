#include "languages/tungsten/tree/overlap.hpp"

#include <algorithm>

namespace weft::tungsten {
namespace {

/// Such an overlay lies on its host's neighbors too, whichever they turn out to be.
bool leaves_host(const Variable& variable) {
  return variable.host != nullptr &&
         (*variable.address < 0 ||
          *variable.address + variable.type.words() > variable.host->type.words());
}

}  // namespace

bool may_overlap(const Variable& a, const Variable& b) {
  if (a.in_memory && b.in_memory && (leaves_host(a) || leaves_host(b))) return true;
  if (a.address && b.address && a.host == nullptr && b.host == nullptr)
    return *a.address < *b.address + b.type.words() && *b.address < *a.address + a.type.words();
  return (a.host != nullptr ? a.host : &a) == (b.host != nullptr ? b.host : &b);
}

bool may_overlap(const Variables& some, const Variables& others) {
  return std::ranges::any_of(some, [&](const Variable* one) {
    return std::ranges::any_of(others,
                               [&](const Variable* other) { return may_overlap(*one, *other); });
  });
}

Variables variables_of(const ExprPtr& value) { return variables_of(Stmt{.value = value}); }

Variables variables_in_indices(const Expr& load) {
  Variables found;
  for (const Index& index : load.place.indices) found.merge(variables_of(index.value));
  return found;
}

Variables written_by(const Stmt& statement) {
  Variables written;
  for_each_statement(statement, [&](const Stmt& inner) {
    if (inner.target && inner.target->place.variable != nullptr)
      written.insert(inner.target->place.variable);
  });
  return written;
}

}  // namespace weft::tungsten
