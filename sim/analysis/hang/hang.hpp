// The report on a deadlock: the cause first, and all of it on one screen.
#pragma once

#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

Diagnostic explain_hang(const Image& image, const Setup& setup, const engine::Outcome& outcome);

}  // namespace weft::analysis
