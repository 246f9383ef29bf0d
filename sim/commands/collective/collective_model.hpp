// What a collective should cost, after Luczynski and others, "Near-Optimal Wafer-Scale Reduce"
// (HPDC 2024), and what it must cost. docs/collectives.md derives both. No run depends on them.
#pragma once

#include "commands/collective/collective.hpp"
#include "machine/machine_spec.hpp"

namespace weft::commands {

/// Cycles that a PE adds to a stream: down the ramp, one turn on the pipeline, and up again.
inline int relay_cycles(const MachineSpec& machine) { return 2 * machine.ramp.latency + 1; }

CollectiveModel model_of(const CollectiveRequest& request, const MachineSpec& machine);

}  // namespace weft::commands
