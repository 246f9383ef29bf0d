// Works out the true values of a run that has been rehearsed, and puts them in the fabric.
#pragma once

#include "engine/forward/rows/rehearsal.hpp"

namespace weft::engine::forward {

/// Uses up the rehearsal's recordings. If it throws a Refusal, it has changed nothing.
void perform(Rehearsal& rehearsal, const Source& source, Workers& workers);

}  // namespace weft::engine::forward
