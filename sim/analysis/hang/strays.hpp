// Wavelets that never reached a reader.
#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

/// A warning for each color and each thing that befell its wavelets. Those that merely wait in a
/// queue count only if the run finished.
std::vector<Diagnostic> stray_wavelets(const Image& image, const Setup& setup,
                                       const engine::Outcome& outcome);

}  // namespace weft::analysis
