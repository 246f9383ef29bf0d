// What the user asks of a sweep's rows: which figure, against what, and in what picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/sweep/sweep_pictures.hpp"

namespace weft::commands {

struct Questions {
  std::optional<Abscissa> x;  ///< Nothing if the plan varies nothing.
  std::string y;
  std::optional<TimeUnit> unit;
  std::optional<Contest> contest;
  std::optional<std::string> plot;
  SweepLook look;
};

Options question_options();

/// Finds every mistake that it can before a point has run. Throws Error.
Questions read_questions(const Arguments& arguments, const SweepPlan& plan,
                         const std::vector<std::string>& figures);

}  // namespace weft::commands
