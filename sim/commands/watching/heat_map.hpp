// A profile over the grid. Where a cell stands for a square of tiles it shows their greatest value,
// so that a hot spot is never averaged away.
#pragma once

#include <string>
#include <string_view>

#include "analysis/profile/profile.hpp"
#include "commands/report.hpp"

namespace weft::commands {

/// JSON and SVG have a cell for each tile, up to this many in a row or a column.
inline constexpr int most_map_cells = 128;

std::string heat_maps_text(const analysis::Profile& profile);
Json heat_maps_json(const analysis::Profile& profile);
/// `caption` says what made the figures.
std::string heat_maps_svg(const analysis::Profile& profile, std::string_view caption);

}  // namespace weft::commands
