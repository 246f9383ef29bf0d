// What a sweep shows: one figure as curves against one column, the line that fits each curve, and
// where two curves cross.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/sweep/sweep.hpp"

namespace weft::commands {

/// By least squares.
struct Fit {
  double slope = 0;
  double intercept = 0;
  double worst_error = 0;          ///< Of that line, as a share of the figure.
  std::optional<double> exponent;  ///< The slope on log scales, where all values are above 0.
};

struct Sample {
  double x = 0;
  double y = 0;
  std::size_t point = 0;  ///< In the plan.
};

struct Curve {
  std::size_t series = 0;       ///< In Trends::series.
  std::vector<Sample> samples;  ///< Of the points that finished, by rising x.
  std::optional<Fit> fit;
};

struct Crossing {
  std::size_t lower_before = 0;  ///< Series.
  std::size_t lower_after = 0;
  std::string before;  ///< The values of the column on either side.
  std::string after;
  double x = 0;  ///< Interpolated between them.
};

/// The curves that differ only in their series.
struct CurveGroup {
  std::string name;  ///< "length 256"
  std::vector<Curve> curves;
  std::vector<Crossing> crossings;
};

/// The column along which curves run.
struct Abscissa {
  std::string column;
  std::size_t index = 0;  ///< Among the plan's columns.
  bool numeric = false;   ///< Otherwise its values are names, placed at 0, 1, 2 and so on.
  /// Which number stands for a size such as 8x8: "side", "width", "height", "depth" or "product".
  std::string measure;
  std::map<std::string, double> places;  ///< Of each value.
};

struct Trends {
  Abscissa x;
  std::string y;
  /// "chain", or "block 4"; one empty name if there is no choice.
  std::vector<std::string> series;
  std::vector<std::string> series_values;  ///< "chain", or "4".
  std::vector<CurveGroup> groups;
};

/// Throws Error if the plan has no such column.
Abscissa abscissa_called(const SweepPlan& plan, const std::string& column);

/// A value as a legend has it. A number needs its column's name beside it, and so does a flag's
/// `true` or `false`.
std::string name_in(const Abscissa& column, const std::string& value);

/// By default, the numeric column with the most values. Nothing if the plan varies nothing. Throws
/// Error if it has no such column.
std::optional<Abscissa> choose_abscissa(const SweepPlan& plan,
                                        const std::optional<std::string>& column);

Trends find_trends(const SweepResult& result, const Abscissa& x, const std::string& figure);

/// Nothing if the row lacks the figure, or it is no number.
std::optional<double> figure_of(const SweepRow& row, std::string_view figure);

}  // namespace weft::commands
