// Runs a layout's statements to get its one region.
#pragma once

#include <map>
#include <string>

#include "languages/paint/layout.hpp"
#include "languages/paint/syntax.hpp"

namespace weft::linker {

/// The result is not empty, and points into `program`. Throws Error.
Layout evaluate(Program& program, const std::map<std::string, std::string>& parameters);

}  // namespace weft::linker
