// Compiles the file that a layout gives to a PE.
#pragma once

#include <set>

#include "languages/csl/evaluate/program.hpp"

namespace weft::csl {

struct TileProgram {
  Kernel kernel;
  std::vector<ColorConfig> colors;  ///< Those that its own `comptime` blocks configure.
};

/// Throws Error.
TileProgram compile_tile(Program& program, const TileCode& code,
                         const std::set<const Node*>& recursive_calls = {});

/// Equal for two kernels just if they would do the same. Params often differ where the code does
/// not.
std::string fingerprint_of(const Kernel& kernel);

}  // namespace weft::csl
