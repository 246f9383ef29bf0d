#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "commands/watching/views.hpp"
#include "output/svg.hpp"

namespace weft::commands {
namespace {

using analysis::Profile;
using analysis::TileProfile;
using Value = std::optional<std::int64_t>;  ///< A tile without code has no cycles.

constexpr int most_text_cells = 24;

// Lengths are in pixels.
constexpr double map_side = 256;
constexpr double map_margin = 44;
constexpr double title_height = 40;
constexpr double scale_height = 70;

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

/// From pale yellow through orange to dark red. It darkens steadily, so it also reads in grey.
std::string hue(double heat) {
  const auto mix = [&](double low, double middle, double high) {
    return std::lround(heat < 0.5 ? std::lerp(low, middle, 2 * heat)
                                  : std::lerp(middle, high, 2 * heat - 1));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", mix(255, 245, 110), mix(250, 135, 0), mix(205, 50, 35));
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return svg::text(x, y, text, {{"text-anchor", anchor}});
}

/// Of a cell. A long, thin fabric is drawn no thinner than it takes to label it.
double cell_side(int cells, const HeatMap& map) {
  return std::max(map_side / std::max(map.cells.width, map.cells.height), 32.0 / cells);
}

double height_of(const HeatMap& map) { return map.cells.height * cell_side(map.cells.height, map); }

std::string panel_svg(const Profile& profile, const HeatMap& map, std::string_view title) {
  const double cell_width = cell_side(map.cells.width, map);
  const double cell_height = cell_side(map.cells.height, map);
  const double width = map.cells.width * cell_width;
  const double height = height_of(map);
  std::string cells;
  for_each_coord(map.cells, [&](Coord at) {
    const Value cell = map.cells[at];
    cells += svg::element("path", {{"d", fmt::format("M{} {}h1v1h-1z", at.x, at.y)},
                                   {"fill", cell ? hue(map.heat(*cell)) : "#d9d9d9"}});
  });
  const std::string upward =
      fmt::format("translate(0 {}) scale({} {})", height, cell_width, -cell_height);
  std::string drawn =
      svg::text(0, -10, title, {{"font-weight", "bold"}}) +
      svg::element("g", {{"transform", upward}, {"shape-rendering", "crispEdges"}}, cells) +
      label(-4, height - 2, "end", "y 0") + label(0, height + 14, "start", "x 0");
  if (const int top = profile.tiles.height - 1; top > 0)
    drawn += label(-4, 11, "end", grouped(top));
  if (const int right = profile.tiles.width - 1; right > 0) {
    drawn += label(std::max(width, 52.0), height + 14, "end", grouped(right));
  }
  return drawn +
         svg::element(
             "rect",
             {{"y", height + 26}, {"width", map_side}, {"height", 10}, {"fill", "url(#heat)"}}) +
         label(0, height + 50, "start", "0") +
         label(map_side, height + 50, "end", grouped(std::max<std::int64_t>(map.most, 1)));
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
    for (int y = 0; y < map.cells.height; ++y) rows[rows.size() - 1 - y].push_back(digits(map, y));
  }
  return fmt::format("The grid, with (0, 0) at the bottom left and a dot for no code.{}\n\n{}",
                     cell_note(step), table("<<<", rows));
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

std::string heat_maps_svg(const Profile& profile, std::string_view caption) {
  const int step = step_for(profile, most_map_cells);
  std::string stops;
  for (const double heat : {0.0, 0.5, 1.0})
    stops += svg::element("stop", {{"offset", heat}, {"stop-color", hue(heat)}});
  std::string body = svg::element("linearGradient", {{"id", "heat"}}, stops);
  double left = map_margin;
  double bottom = 0;
  for (const Measure& measure : pictured) {
    const HeatMap map(profile, measure, step);
    body += svg::element("g", {{"transform", svg::translate(left, title_height)}},
                         panel_svg(profile, map, measure.name));
    left += map_side + map_margin;
    bottom = title_height + height_of(map) + scale_height;
  }
  body += label(map_margin, bottom + 6, "start",
                fmt::format("{} Grey tiles have no code.{}", caption, cell_note(step)));
  return svg::document(left, bottom + 20, "Heat maps of the fabric", body);
}

}  // namespace weft::commands
