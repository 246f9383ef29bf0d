// Reads a MachineSpec from a TOML profile, and checks every number once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "machine/machine_spec.hpp"
#include "sources/sources.hpp"

namespace weft {

/// `machine` is the name of a bundled profile, or a file; each tuning is "KEY=VALUE". Throws Error.
MachineSpec load_machine(std::string_view machine = "wse3",
                         const std::vector<std::string>& tunings = {},
                         const SourceSearch& search = {});

}  // namespace weft
