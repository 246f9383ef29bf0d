// Which figures of a command's report make a row of a sweep.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/report.hpp"
#include "study/sweep.hpp"

namespace weft::report {

/// Every phase of a run adds the figures `phase.NAME.last` and `phase.NAME.total`.
inline constexpr std::string_view phase_prefix = "phase.";

/// For solve, collective, run or host. The first is the one to plot. Wall times are left out unless
/// the sweep is `timed`, so that its rows are the same every time.
std::vector<std::string> sweep_figures(std::string_view command, bool timed);

study::SweepRow sweep_row(std::string_view command, bool timed, const Report& report);

/// In words, with its unit, for an axis.
std::string figure_title(std::string_view figure);
/// Whether the table has room for it; the CSV and the JSON have all.
bool is_tabled(std::string_view figure);

}  // namespace weft::report
