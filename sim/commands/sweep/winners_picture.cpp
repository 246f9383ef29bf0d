// The map of a sweep's winners.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/sweep/sweep_pictures.hpp"
#include "output/plots/cell_map.hpp"

namespace weft::commands {
namespace {

MapSide map_side(const Contest& contest, std::size_t side, const AxisLook& look) {
  if (side >= contest.sides.size()) return {look.title.value_or(""), {""}};
  const Abscissa& column = contest.sides[side];
  MapSide drawn{look.title.value_or(column_title(column))};
  for (const std::string& value : values_along(contest, side))
    drawn.labels.push_back(value_label(column, value));
  return drawn;
}

/// Every entrant's result, best first.
std::string ranking_text(const Winners& winners, const ContestCell& cell) {
  std::vector<std::string> parts;
  parts.reserve(winners.entrants.size());
  for (const auto& [entrant, figure] : cell.ranking)
    parts.push_back(fmt::format("{}: {}", winners.entrants[entrant], figure_text(figure)));
  for (const std::size_t entrant : cell.missing)
    parts.push_back(winners.entrants[entrant] + ": no result");
  return fmt::format("{}", fmt::join(parts, "; "));
}

/// Explains only the marks that the map has.
std::string key_to_marks(const Winners& winners) {
  std::string key;
  const auto explain = [&](auto is_marked, std::string_view meaning) {
    if (std::ranges::any_of(winners.cells, is_marked)) key += meaning;
  };
  const double tie = winners.contest.tie;
  explain(&ContestCell::is_narrow,
          fmt::format("Hatched: a lead under {:g}%. ", 100 * narrow_margin));
  explain([](const ContestCell& it) { return it.winners > 1; },
          tie > 0 ? fmt::format("Split: within {:g}%. ", 100 * tie) : "Split: a tie. ");
  explain([](const ContestCell& it) { return it.winners > 0 && !it.missing.empty(); },
          "Dark corner: some have no result. ");
  explain([](const ContestCell& it) { return it.winners == 0; }, "Dash: no result. ");
  return key;
}

}  // namespace

Drawing draw_winners(const SweepResult& result, const Winners& winners, std::string_view figure,
                     const SweepLook& look) {
  const Contest& contest = winners.contest;
  CellMap map{
      .page = {fmt::format("{}: the best {}", default_title(result), contest.column.column),
               fmt::format("{}Best is the {} {}, by {}.", key_to_marks(winners),
                           contest.most_is_best ? "most" : "least", figure, sweep_maker(result))},
      .x = map_side(contest, 0, look.x),
      .y = map_side(contest, 1, look.y),
      .notes_meaning = look.caption ? "" : "Numbers: the lead over the next best. "};
  look.apply_to(map.page);
  const std::vector<std::size_t> styles = styles_of(winners.entrants, look.styles);
  const std::vector<std::string> across = values_along(contest, 0);
  const std::vector<std::string> up = values_along(contest, 1);
  std::set<std::size_t> all_winners;
  for (const auto& [name, cells] : panels_of(winners)) {
    MapPanel& panel = map.panels.emplace_back(MapPanel{name});
    for (const ContestCell* cell : cells) {
      MapCell drawn{.column = place_along(*cell, 0, across),
                    .row = place_along(*cell, 1, up),
                    .hatched = cell->is_narrow(),
                    .flagged = cell->winners > 0 && !cell->missing.empty(),
                    .note = cell->margin ? margin_text(*cell->margin) : "",
                    .tooltip = ranking_text(winners, *cell)};
      std::set<std::size_t> sharing;  // In the legend's order.
      for (const Entry& entry : std::span(cell->ranking).first(cell->winners))
        sharing.insert(entry.entrant);
      for (const std::size_t entrant : sharing) drawn.styles.push_back(styles[entrant]);
      all_winners.merge(sharing);
      panel.cells.push_back(std::move(drawn));
    }
  }
  for (const std::size_t entrant : all_winners) {
    map.page.legend.push_back(
        map_legend_entry(name_in(contest.column, winners.entrants[entrant]), styles[entrant]));
  }
  return draw(map);
}

}  // namespace weft::commands
