// What the observers of a run have seen, as text, JSON and pictures.
#pragma once

#include <string>
#include <string_view>

#include "analysis/critical_path/critical_path.hpp"
#include "analysis/profile/profile.hpp"
#include "analysis/timeline/timeline.hpp"
#include "commands/report.hpp"
#include "commands/shared/plot_options.hpp"

namespace weft::commands {

/// As JSON spells it.
std::string_view to_string(Activity activity);

std::string profile_text(const analysis::Profile& profile);
Json profile_json(const analysis::Profile& profile);

std::string critical_path_text(const analysis::CriticalPath& path);
Json critical_path_json(const analysis::CriticalPath& path);
/// For the replay: `[x, y, port, cycles]` for each core and link on the path.
Json critical_places_json(const analysis::CriticalPath& path);

// A profile over the grid. Where a cell stands for a square of tiles it shows their greatest value,
// so that a hot spot is never averaged away.

/// JSON and pictures have a cell for each tile, up to this many in a row or a column.
inline constexpr int most_map_cells = 128;

std::string heat_maps_text(const analysis::Profile& profile);
Json heat_maps_json(const analysis::Profile& profile);
/// `caption` says what made the figures.
Drawing draw_heat_maps(const analysis::Profile& profile, std::string_view caption,
                       const PlotLook& look);

// A timeline in the JSON trace format that Perfetto opens. The format knows only seconds, so one
// cycle is written as one microsecond, and the trace's first track says so.

std::string trace_file(const analysis::Timeline& timeline);

/// What the trace covers: "cycles 0 to 99 of PEs (0..4, 0..4), with wavelets of every color".
std::string coverage_text(const analysis::Timeline& timeline);
Json coverage_json(const analysis::Timeline& timeline);

}  // namespace weft::commands
