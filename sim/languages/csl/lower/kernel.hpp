// Compiles the file that a layout gives to a PE.
#pragma once

#include "languages/csl/evaluate/program.hpp"

namespace weft::csl {

struct TileProgram {
  Kernel kernel;
  std::vector<ColorConfig> colors;  ///< Those that its own `comptime` blocks configure.
};

/// Throws Error.
TileProgram compile_tile(Program& program, const TileCode& code);

}  // namespace weft::csl
