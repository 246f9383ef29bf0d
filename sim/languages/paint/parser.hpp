// From the text of a layout, and of the files that it includes, to a Program.
#pragma once

#include "languages/paint/syntax.hpp"
#include "sources/sources.hpp"

namespace weft::linker {

/// Throws Error.
Program parse_layout(const Source& source, const SourceSearch& search);

}  // namespace weft::linker
