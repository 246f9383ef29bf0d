// Which variables may share memory.
//
// Code is often made faster by writing early or reading once: a sum builds up in its target, and a
// vector instruction reads the `k` of `v[i + k]` before it starts. That is right only if the writes
// leave the reads alone, and different names do not prove it.
//
// An overlay, `address(…)`, is known here. Where `.base` has moved an array is known only in the
// run. Most programs merely swap two buffers, and should not pay for that risk. So such code is
// made twice, fast and careful, and a free test of the addresses picks one.
#pragma once

#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// Whether the two may share a word where they are declared.
bool may_overlap(const Variable& a, const Variable& b);
bool may_overlap(const Variables& some, const Variables& others);

Variables variables_of(const ExprPtr& value);
/// What the indices of a load read.
Variables variables_in_indices(const Expr& load);
/// What the statement assigns to or moves, within its calls too.
Variables written_by(const Stmt& statement);

}  // namespace weft::tungsten
