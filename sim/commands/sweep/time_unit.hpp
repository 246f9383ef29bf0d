// A sweep's times in another unit than its rows have.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "commands/arguments.hpp"
#include "commands/sweep/sweep.hpp"

namespace weft::commands {

struct TimeUnit {
  std::string_view name;    ///< As it is typed: "us".
  std::string_view symbol;  ///< As it is shown: "µs".
  double in_a_second = 1;
};

/// That of --time-unit, unless `figure` is in it already. Throws Error if the figure is no time, or
/// cannot have that unit.
std::optional<TimeUnit> read_time_unit(const Arguments& arguments, std::string_view figure);

/// With the figure, its model and its bound in that unit. `clock_mhz` gives a point's clock.
SweepResult in_time_unit(SweepResult result, const std::string& figure, const TimeUnit& unit,
                         const std::function<int(const SweepPoint&)>& clock_mhz);

/// A figure in a sentence: "cycles", "time in µs" or "model_cycles in µs".
std::string figure_in(const std::string& figure, const std::optional<TimeUnit>& unit);
/// "Time (cycles)" becomes "Time (µs)".
std::string title_in(std::string title, const std::optional<TimeUnit>& unit);

}  // namespace weft::commands
