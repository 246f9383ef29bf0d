// --plot of both solvers: the field as a heat map, beside the history of its true residual.
#pragma once

#include <string>

#include "commands/command.hpp"
#include "host/solver.hpp"

namespace weft::commands {

inline constexpr Option solution_plot_option{
    .name = "--plot",
    .placeholder = "FILE",
    .help = "Draw the field and its convergence, as .svg, .pdf or .png",
    .file = FileUse::picture,
    .for_one_run = true};

struct SolutionPlot {
  const Array& field;  ///< Of three dimensions, the middle plane is drawn.
  host::Method method;
  std::optional<double> rtol;
  std::vector<host::Measurement> history;  ///< To the last sweep.
  double seconds = 0;                      ///< Of all the sweeps, which are drawn as equally long.
  std::string kind_of_time;                ///< "Modelled" or "Measured".
  std::string caption;
};

/// With the look that the arguments ask for.
OutputFile draw_solution(const SolutionPlot& plot, const Arguments& arguments, Report& report);

}  // namespace weft::commands
