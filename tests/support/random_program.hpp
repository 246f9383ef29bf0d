// Seeded random programs whose colors contend for links, ramps and the pipeline.
#pragma once

#include "support/toolchain.hpp"

namespace weft::test {

/// Always valid. Most finish; some deadlock, and some fault. The machine is tuned at random too.
/// Even seeds also use descriptors, tasks, teardown, filters, packets and cables.
Sources random_program(unsigned seed);

}  // namespace weft::test
