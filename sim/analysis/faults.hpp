// What the machine forbade, or let pass, in the user's words.
#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

/// The error for a fault that stopped the run.
Diagnostic explain_fault(const Image& image, const Fault& fault);

/// Warnings for Outcome::excused. A source line gets one of each kind, however many kernels and
/// instructions were made from it.
std::vector<Diagnostic> explain_excused(const Image& image, const std::vector<Fault>& excused);

}  // namespace weft::analysis
