// Experiments as TOML files. docs/experiments.md describes the format.
#pragma once

#include "commands/run/experiment.hpp"

namespace weft::commands {

inline constexpr int experiment_format = 1;

/// Throws Error at the first mistake. Data files are not opened yet.
Experiment read_experiment(const Source& source);

}  // namespace weft::commands
