#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "commands/watching/views.hpp"
#include "output/plots/heat_chart.hpp"

namespace weft::commands {
namespace {

using analysis::Profile;
using analysis::TileProfile;
using Value = std::optional<std::int64_t>;  ///< A tile without code has no cycles.

constexpr int most_text_cells = 24;

template <Activity activity>
Value cycles_of(const TileProfile& tile) {
  return tile.has_code ? Value(tile.cycles[activity]) : std::nullopt;
}
Value stalled(const TileProfile& tile) {
  return tile.has_code ? Value(tile.cycles.waiting()) : std::nullopt;
}
Value hops(const TileProfile& tile) {
  return std::accumulate(tile.sent.begin(), tile.sent.end(), std::int64_t{0});
}

struct Measure {
  std::string_view name;
  Value (*of)(const TileProfile&);
};
constexpr std::array pictured{Measure{"cycles running", cycles_of<Activity::running>},
                              Measure{"cycles stalled", stalled}, Measure{"wavelets sent", hops}};
constexpr std::array listed{Measure{"running", cycles_of<Activity::running>},
                            Measure{"wavelet", cycles_of<Activity::wavelet>},
                            Measure{"room", cycles_of<Activity::room>},
                            Measure{"fifo", cycles_of<Activity::fifo>},
                            Measure{"rest", cycles_of<Activity::rest>},
                            Measure{"hops", hops}};

/// Tiles along the side of a cell.
int step_for(const Profile& profile, int most_cells) {
  return (std::max(profile.tiles.width, profile.tiles.height) + most_cells - 1) / most_cells;
}

struct HeatMap {
  HeatMap(const Profile& profile, const Measure& measure, int step)
      : cells((profile.tiles.width + step - 1) / step, (profile.tiles.height + step - 1) / step) {
    for_each_coord(profile.tiles, [&](Coord pe) {
      Value& cell = cells[{pe.x / step, pe.y / step}];
      cell = std::max(cell, measure.of(profile.tiles[pe]));
      most = std::max(most, cell.value_or(0));
    });
  }

  /// From 0 to 1.
  double heat(std::int64_t value) const {
    return static_cast<double>(value) / static_cast<double>(std::max<std::int64_t>(most, 1));
  }

  Grid<Value> cells;
  std::int64_t most = 0;
};

std::string cell_note(int step) {
  return step == 1 ? "" : fmt::format(" Each cell shows the most among {0}x{0} tiles.", step);
}

std::string digits(const HeatMap& map, int y) {
  std::string text;
  for (int x = 0; x < map.cells.width; ++x) {
    const Value cell = map.cells[{x, y}];
    text += cell ? static_cast<char>('0' + std::lround(9 * map.heat(*cell))) : '.';
  }
  return text;
}

}  // namespace

std::string heat_maps_text(const Profile& profile) {
  const int step = step_for(profile, most_text_cells);
  std::vector<Row> rows(2);
  for (const Measure& measure : pictured) {
    const HeatMap map(profile, measure, step);
    rows.resize(2 + map.cells.height);
    rows[0].emplace_back(measure.name);
    rows[1].push_back(map.most > 0 ? "9 is " + grouped(map.most) : "none");
    for (int y = 0; y < map.cells.height; ++y)
      rows[profile.by_compass ? 2 + y : rows.size() - 1 - y].push_back(digits(map, y));
  }
  return fmt::format("The grid, with (0, 0) at the {} left and a dot for no code.{}\n\n{}",
                     profile.by_compass ? "top" : "bottom", cell_note(step), table("<<<", rows));
}

Json heat_maps_json(const Profile& profile) {
  const int step = step_for(profile, most_map_cells);
  Json json{{"step", step}};
  for (const Measure& measure : listed) {
    const HeatMap map(profile, measure, step);
    std::vector rows(map.cells.height, std::vector<Json>(map.cells.width));
    for_each_coord(map.cells, [&](Coord at) {
      if (const Value cell = map.cells[at]) rows[at.y][at.x] = *cell;
    });
    json[std::string(measure.name)] = rows;
  }
  return json;
}

Drawing draw_heat_maps(const Profile& profile, std::string_view caption, const PlotLook& look) {
  const int step = step_for(profile, most_map_cells);
  std::vector<Chart> charts;
  bool any_without_code = false;
  for (const Measure& measure : pictured) {
    const HeatMap map(profile, measure, step);
    HeatCells cells{.title = std::string(measure.name),
                    .heats = {map.cells.width, map.cells.height},
                    .step = step,
                    .width = profile.tiles.width,
                    .height = profile.tiles.height,
                    .coldest = "0",
                    .hottest = grouped(std::max<std::int64_t>(map.most, 1)),
                    .from_top = profile.by_compass};
    for_each_coord(map.cells, [&](Coord at) {
      const Value cell = map.cells[at];
      if (cell) cells.heats[at] = map.heat(*cell);
      any_without_code = any_without_code || !cell;
    });
    charts.push_back(heat_chart(std::move(cells)));
  }
  Page page{"Heat maps of the fabric",
            fmt::format("{}{}{}", caption, any_without_code ? " Grey tiles have no code." : "",
                        cell_note(step))};
  look.apply_to(page);
  return draw_page(page, charts);
}

}  // namespace weft::commands
