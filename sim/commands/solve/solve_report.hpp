// What `weft solve` says.
#pragma once

#include "commands/report.hpp"
#include "commands/solve/solve.hpp"

namespace weft::commands {

Report solve_report(const SolveResult& solved);

}  // namespace weft::commands
