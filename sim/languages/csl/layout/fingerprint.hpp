// Tells which kernels, and which kinds of tile, may be shared. A field that CSL comes to set in
// either must be added here.
#pragma once

#include "image/image.hpp"

namespace weft::csl {

/// Equal for two kernels just if they would do the same. Params often differ where the code does
/// not.
std::string fingerprint_of(const Kernel& kernel);
std::string fingerprint_of(const TileKind& kind);

}  // namespace weft::csl
