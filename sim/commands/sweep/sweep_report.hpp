// What `weft sweep` says.
#pragma once

#include <optional>
#include <string>

#include "commands/command.hpp"
#include "commands/sweep/time_unit.hpp"
#include "commands/sweep/trends.hpp"
#include "commands/sweep/winners.hpp"

namespace weft::commands {

/// What the rows show.
struct Findings {
  std::optional<TimeUnit> unit;  ///< Of the times in these; the rows keep their own.
  std::optional<Trends> trends;
  std::optional<Winners> winners;  ///< Only with trends, whose figure they are judged by.
};

Report sweep_report(const SweepResult& result, const Findings& findings, const Sweepable& swept);

/// A table for each panel of the map. `figure` is as figure_in() words it.
std::string winners_text(const Winners& winners, std::string_view figure);
void add_winners(Json& sweep, const Winners& winners);
/// "12%", or from twice on "2.5×".
std::string margin_text(double margin);

/// Whole where it is large, and otherwise in four digits.
std::string figure_text(double number);
/// A cell of a row, as a number or a truth if it is one.
Json value_json(std::string_view cell);

/// The figure of that name: one of the command's own, or of a phase.
Figure figure_called(std::string_view name, const Sweepable& swept);

/// The command with what all its points share: "collective allreduce, length 4".
std::string sweep_subject(const SweepResult& result);
/// What made the rows: "Weft 1.0 on wse3".
std::string sweep_maker(const SweepResult& result);

}  // namespace weft::commands
