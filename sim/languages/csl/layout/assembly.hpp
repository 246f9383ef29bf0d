// Compiles a kernel for each distinct file and params that a layout has placed, and makes the
// tiles.
#pragma once

#include "languages/csl/evaluate/program.hpp"

namespace weft::csl {

/// The Image is not yet complete. Throws Error.
Image assemble(Program& program);

}  // namespace weft::csl
