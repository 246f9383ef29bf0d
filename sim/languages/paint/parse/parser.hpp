// From the text of a layout, and of the files that it includes, to a Program.
#pragma once

#include "languages/paint/parse/syntax.hpp"
#include "sources/sources.hpp"

namespace weft::paint {

/// Throws Error.
Program parse_layout(const Source& source, const SourceSearch& search);

/// Reads from after the `[` to after the `]`. Throws Error.
RoutePattern parse_route(Tokens& tokens);

}  // namespace weft::paint
