// From the text of a layout, and of the files that it includes, to a Program.
#pragma once

#include "languages/paint/parse/syntax.hpp"
#include "sources/sources.hpp"

namespace weft::paint {

/// Throws Error.
Program parse_layout(const Source& source, const SourceSearch& search);

/// Reads from after the `[` to after the `]`. Throws Error.
RoutePattern parse_route(Tokens& tokens);

// What the text of a layout shows to be used or wasted, whichever branches a run of it takes.

/// Whether the program mentions `name` at a place where nothing binds it.
bool is_parameter(const Program& program, Spelling name);

/// Warns, once for a line, of statements that only build a region, which nothing then takes.
std::vector<Diagnostic> find_discarded_regions(const Program& program);

}  // namespace weft::paint
