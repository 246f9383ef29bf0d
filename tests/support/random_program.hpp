// Seeded random programs whose colors contend for links, ramps and the pipeline.
#pragma once

#include <array>

#include "support/toolchain.hpp"

namespace weft::test {

/// The kinds of flow that only even seeds have. A kernel names each of its own in a comment.
inline constexpr std::array hardware_flow_names{"teardown", "switches", "recoloring",
                                                "filter",   "packets",  "descriptors",
                                                "cables",   "task",     "crowd"};

/// What one seed in six may have, of machines that do not exist yet. A kernel names these too.
inline constexpr std::array imagined_names{"wide", "wrapped", "combined"};

/// What is added to the loop that holds a program's flows. Its index is `pass`.
struct Repetition {
  int passes = 0;  ///< 0 for a few.
  std::string declarations;
  std::string statements;
};

/// Always valid. Most finish; some deadlock, and some fault. The machine is tuned at random too.
/// Even seeds also use descriptors, tasks, teardown, filters, packets and cables.
Sources random_program(unsigned seed, const Repetition& repetition = {});

/// One whose rows are alike, and have traffic with each other in just one column.
Sources random_comb(unsigned seed, const Repetition& repetition = {});

}  // namespace weft::test
