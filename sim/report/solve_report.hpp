// What `weft solve` says.
#pragma once

#include "report/report.hpp"
#include "study/solve.hpp"

namespace weft::report {

Report solve_report(const study::SolveResult& solved);

}  // namespace weft::report
