// Which value of one column is best, at each combination of the others: the best algorithm, say,
// for each grid and length.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/sweep/trends.hpp"

namespace weft::commands {

/// A win by less than this share is a near tie.
inline constexpr double narrow_margin = 0.05;

/// What is asked, before anything has run.
struct Contest {
  Abscissa column;  ///< Its values are the entrants.
  /// The columns that tell cells apart: across the map, then up it, then those that make panels.
  std::vector<Abscissa> sides;
  bool most_is_best = false;
  double tie = 0;  ///< Entrants within this share of the best all win.
};

struct ContestRequest {
  std::string column;
  std::optional<std::string> across;
  std::optional<std::string> up;
};

/// Unless asked otherwise, sizes come first among the sides, then other numbers, then names; of two
/// such, the one with more values.
/// Throws Error.
Contest plan_contest(const SweepPlan& plan, const ContestRequest& request);

struct Entry {
  std::size_t entrant = 0;  ///< In Winners::entrants.
  double figure = 0;
};

struct ContestCell {
  std::vector<std::string> at;  ///< A value for each of the contest's sides.
  std::vector<Entry> ranking;   ///< Those with a result, best first; equals in the order given.
  std::size_t winners = 0;      ///< How many of those share the win.
  std::vector<std::size_t> missing;  ///< Entrants without a result.
  /// By what share the larger of two figures exceeds the smaller: the best, and the best that lost.
  /// Nothing if none lost, or one of them is not above 0.
  std::optional<double> margin;

  bool is_narrow() const { return margin && *margin < narrow_margin; }
};

struct Winners {
  Contest contest;
  std::vector<std::string> entrants;  ///< In the order given.
  std::vector<ContestCell> cells;     ///< In the order of the points.
};

/// Only a point that finished, with a right result and a number for `figure`, can win.
Winners find_winners(const SweepResult& result, const Contest& contest, const std::string& figure);

/// The cells of one map: those that differ only across it and up it.
struct WinnersPanel {
  std::string name;  ///< "ramp.latency 2"
  std::vector<const ContestCell*> cells;
};
std::vector<WinnersPanel> panels_of(const Winners& winners);

/// The values along a side, rising if they are numbers. One that the contest lacks has one, empty.
std::vector<std::string> values_along(const Contest& contest, std::size_t side);

/// Where a cell is among those values.
std::size_t place_along(const ContestCell& cell, std::size_t side,
                        const std::vector<std::string>& values);

}  // namespace weft::commands
