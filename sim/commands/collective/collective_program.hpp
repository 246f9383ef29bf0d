// From a request to the bundled sources of the collectives, with their parameters.
#pragma once

#include "commands/collective/collective.hpp"

namespace weft::commands {

/// The region `grid` has the array `values`, and times the phase `collective`. Throws Error.
Program compile_collective(const CollectiveRequest& request);

/// For the solver's layouts in layouts/collectives: names the algorithm, and lends the kernel the
/// library where it imports the lesson's allreduce. So one kernel serves for every algorithm.
void replace_scalar_allreduce(Algorithm algorithm, CompileOptions& options, SourceSearch& search);

}  // namespace weft::commands
