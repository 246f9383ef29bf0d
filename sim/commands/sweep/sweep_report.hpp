// What `weft sweep` says and draws.
#pragma once

#include <optional>
#include <string>

#include "commands/command.hpp"
#include "commands/sweep/trends.hpp"

namespace weft::commands {

Report sweep_report(const SweepResult& result, const std::optional<Trends>& trends,
                    const Sweepable& swept);

/// A panel for each group of curves. Under the points goes the command's model, if it has one.
std::string sweep_svg(const SweepResult& result, const Trends& trends, const Sweepable& swept);

/// The figure of that name: one of the command's own, or of a phase.
Figure figure_called(std::string_view name, const Sweepable& swept);

/// The command with what all its points share: "collective allreduce, length 4".
std::string sweep_subject(const SweepResult& result);
/// What made the rows: "Weft 1.0 on wse3".
std::string sweep_maker(const SweepResult& result);

}  // namespace weft::commands
