// What `weft sweep` draws.
#pragma once

#include <string>
#include <string_view>

#include "commands/shared/plot_options.hpp"
#include "commands/shared/series_styles.hpp"
#include "commands/sweep/sweep_report.hpp"

namespace weft::commands {

struct SweepLook : PlotLook {
  ChosenStyles styles;
  bool shares_y = false;
};

/// A panel for each group of curves. Under the points goes the command's model, if it has one.
/// `result` has its times in `unit` already.
Drawing draw_curves(const SweepResult& result, const Trends& trends, const Sweepable& swept,
                    const std::optional<TimeUnit>& unit, const SweepLook& look);

/// `figure` is what was judged by, as figure_in() words it.
Drawing draw_winners(const SweepResult& result, const Winners& winners, std::string_view figure,
                     const SweepLook& look);

// The words of both.

/// For an axis, with its unit.
std::string column_title(const Abscissa& column);
/// A size has a times sign.
std::string value_label(const Abscissa& column, const std::string& value);
/// The sweep's subject, as a title.
std::string default_title(const SweepResult& result);

}  // namespace weft::commands
