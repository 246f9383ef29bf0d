// Finds the sums that would spoil a chain without a sign, since all of them share one accumulator.
#pragma once

#include "languages/tungsten/tree/tree.hpp"

namespace weft::tungsten {

/// For a statement that is marked as chained and has no `∑` of its own. The marks do not reach into
/// the functions that it calls, so an unmarked sum there is an Error.
void refuse_unchained_sums(const Stmt& statement, const Tree& tree);
/// Warns where one thread chains sums while another may sum too.
void warn_of_shared_accumulator(Tree& tree);

}  // namespace weft::tungsten
