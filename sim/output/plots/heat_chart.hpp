// Values over a grid, as a chart of shaded cells with its color scale above it.
#pragma once

#include <optional>
#include <string>

#include "base/geometry.hpp"
#include "output/plots/page.hpp"

namespace weft::output {

struct HeatCells {
  std::string title;
  Grid<std::optional<double>> heats;  ///< From 0 to 1. Grey where none.
  int step = 1;                       ///< Places along the side of a cell.
  int width = 0;                      ///< In places, which the axes count.
  int height = 0;
  std::string coldest;  ///< The labels at the ends of the scale.
  std::string hottest;
  bool from_top = false;  ///< Row 0 is at the top, not the bottom.
};

Chart heat_chart(HeatCells cells);

}  // namespace weft::output
