// What `weft sweep` says and draws.
#pragma once

#include <optional>
#include <string>

#include "report/report.hpp"
#include "study/sweep_trends.hpp"

namespace weft::report {

Report sweep_report(const study::SweepResult& result, const std::optional<study::Trends>& trends);

/// A panel for each group of curves. Under the points goes the command's model, if it has one.
std::string sweep_svg(const study::SweepResult& result, const study::Trends& trends);

/// The command with what all its points share: "collective allreduce, length 4".
std::string sweep_subject(const study::SweepPlan& plan);
/// What made the rows: "Weft 1.0 on wse3".
std::string sweep_maker(const study::SweepResult& result);

}  // namespace weft::report
