// A map in which each cell belongs to a series, or to several. A cell has the series' marker as
// well as its hue, so that the map also reads in grey.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "output/plots/page.hpp"

namespace weft::output {

struct MapCell {
  std::size_t column = 0;
  std::size_t row = 0;              ///< From the bottom.
  std::vector<std::size_t> styles;  ///< They divide it in stripes. With none, it has a dash.
  bool hatched = false;
  bool flagged = false;  ///< It has a dark corner.
  std::string note;      ///< A few characters, shown if all the cells have room for theirs.
  std::string tooltip;
};

struct MapPanel {
  std::string title;
  std::vector<MapCell> cells;
};

struct MapSide {
  std::string title;
  std::vector<std::string> labels;  ///< Of each column, or each row. There is at least one.
};

struct CellMap {
  Page page;
  MapSide x;
  MapSide y;
  std::vector<MapPanel> panels;  ///< At least one.
  std::string notes_meaning;     ///< Goes before the caption, if the notes are shown.
};

/// A series as its cells show it.
LegendEntry map_legend_entry(std::string label, std::size_t style);

Drawing draw(const CellMap& map);

}  // namespace weft::output
