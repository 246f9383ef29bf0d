// What the end of a run means, in the user's words.
#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

/// The error for a run that did not finish, and then warnings: for the faults that were excused,
/// and, with codes that start `wavelets-`, for wavelets that were lost or left behind.
std::vector<Diagnostic> explain(const Image& image, const Setup& setup,
                                const engine::Outcome& outcome);

/// The PEs that the error of a fault or a deadlock blames, with the one that it names first in the
/// first rectangle. Nothing for any other ending.
std::vector<Rect> pes_at_fault(const Image& image, const Setup& setup,
                               const engine::Outcome& outcome);

}  // namespace weft::analysis
