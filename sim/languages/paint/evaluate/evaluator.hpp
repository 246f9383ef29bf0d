// Runs a layout's statements to get its one region.
#pragma once

#include "languages/paint/evaluate/layout.hpp"
#include "languages/paint/paint.hpp"

namespace weft::paint {

/// The result is not empty, and points into `program`. Throws Error.
EvaluatedLayout evaluate(Program& program, const Parameters& parameters);

}  // namespace weft::paint
