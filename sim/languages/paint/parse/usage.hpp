// What the text of a layout shows to be used or wasted, whichever branches a run of it takes.
#pragma once

#include <vector>

#include "languages/paint/parse/syntax.hpp"

namespace weft::paint {

/// Whether the program mentions `name` at a place where nothing binds it.
bool is_parameter(const Program& program, Spelling name);

/// Warns, once for a line, of statements that only build a region, which nothing then takes.
std::vector<Diagnostic> find_discarded_regions(const Program& program);

}  // namespace weft::paint
