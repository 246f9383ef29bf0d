// Which form the vendor's compilers give to a choice, a loop and a call, as their listings show.
#pragma once

#include <set>

#include "languages/link/pricing/facts.hpp"
#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// Whether the statement does nothing but print, assert and mark phases.
bool only_reports(const Stmt& statement);

/// Of a `branch` or a `range`.
linking::Construct construct_of(const Stmt& statement);
linking::Construct construct_of(const Expr& select);

/// Whether a scalar may be kept in a register, although Weft may give it a place in memory.
bool fits_register(const Variable& variable);

/// The functions that are really called: those that are not `inline`, and that live code calls from
/// more than one place. They are the values of Expr::function.
std::set<const void*> shared_functions(const Tree& tree);

/// The words of the scalars that a call declares, its parameters included.
int words_declared(const Expr& call);

}  // namespace weft::tungsten
