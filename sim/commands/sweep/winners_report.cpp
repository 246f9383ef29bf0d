// The winners of a sweep, as text and as JSON.
#include <fmt/format.h>

#include <algorithm>

#include "commands/sweep/sweep_report.hpp"

namespace weft::commands {
namespace {

/// "tree = auto 12%"
std::string verdict_text(const Winners& winners, const ContestCell& cell) {
  if (cell.winners == 0) return "-";
  std::vector<std::string_view> names;
  for (const Entry& entry : std::span(cell.ranking).first(cell.winners))
    names.emplace_back(winners.entrants[entry.entrant]);
  return fmt::format("{}{}{}", fmt::join(names, " = "),
                     cell.margin ? ' ' + margin_text(*cell.margin) : "",
                     cell.missing.empty() ? "" : " *");
}

/// As in the picture, the rows rise up the page.
std::string map_text(const Winners& winners, const WinnersPanel& panel) {
  const std::vector<Abscissa>& sides = winners.contest.sides;
  const std::vector<std::string> across = values_along(winners.contest, 0);
  const std::vector<std::string> up = values_along(winners.contest, 1);
  std::vector<Row> rows(up.size() + 1, Row(across.size() + 1));
  if (!sides.empty())
    rows[0][0] = (sides.size() > 1 ? sides[1].column + " \\ " : "") + sides[0].column;
  std::ranges::copy(across, rows[0].begin() + 1);
  for (std::size_t row = 0; row < up.size(); ++row) rows[up.size() - row][0] = up[row];
  for (const ContestCell* cell : panel.cells) {
    rows[up.size() - place_along(*cell, 1, up)][1 + place_along(*cell, 0, across)] =
        verdict_text(winners, *cell);
  }
  if (sides.empty()) rows.erase(rows.begin());
  return (panel.name.empty() ? "\n" : fmt::format("\nWith {}:\n\n", panel.name)) +
         table(std::string(across.size() + 1, '<'), rows);
}

Json cell_json(const Winners& winners, const ContestCell& cell) {
  const Contest& contest = winners.contest;
  const auto typed = [](const Abscissa& column, const std::string& value) {
    return column.column == "label" ? Json(value) : value_json(value);
  };
  const auto entrant = [&](std::size_t index) {
    return typed(contest.column, winners.entrants[index]);
  };
  Json at = Json::object();
  for (std::size_t side = 0; side < cell.at.size(); ++side)
    at[contest.sides[side].column] = typed(contest.sides[side], cell.at[side]);
  Json tied = Json::array();
  for (std::size_t place = 1; place < cell.winners; ++place)
    tied.push_back(entrant(cell.ranking[place].entrant));
  Json missing = Json::array();
  for (const std::size_t index : cell.missing) missing.push_back(entrant(index));
  const std::size_t ranked = cell.ranking.size();
  const auto who = [&](std::size_t place) {
    return place < ranked ? entrant(cell.ranking[place].entrant) : Json();
  };
  const auto figure = [&](std::size_t place) {
    return place < ranked ? value_json(fmt::format("{}", cell.ranking[place].figure)) : Json();
  };
  return {{"at", std::move(at)},
          {"winner", who(0)},
          {"value", figure(0)},
          {"tied", std::move(tied)},
          {"runner_up", who(cell.winners)},
          {"runner_up_value", figure(cell.winners)},
          {"margin", cell.margin ? Json(*cell.margin) : Json()},
          {"missing", std::move(missing)}};
}

}  // namespace

std::string margin_text(double margin) {
  if (margin < 0.01) return "<1%";
  if (margin < 0.995) return fmt::format("{:.0f}%", 100 * margin);
  return margin < 8.95 ? fmt::format("{:.1f}×", 1 + margin) : fmt::format("{:.0f}×", 1 + margin);
}

std::string winners_text(const Winners& winners, std::string_view figure) {
  const Contest& contest = winners.contest;
  std::string text = fmt::format(
      "\nThe {} with the {} {}, and its lead over the next{}:\n", contest.column.column,
      contest.most_is_best ? "most" : "least", figure,
      contest.tie > 0 ? fmt::format(" (within {:g}% is a tie)", 100 * contest.tie) : "");
  for (const WinnersPanel& panel : panels_of(winners)) text += map_text(winners, panel);
  const auto incomplete = [](const ContestCell& it) {
    return it.winners > 0 && !it.missing.empty();
  };
  if (std::ranges::any_of(winners.cells, incomplete)) text += "\n* Some have no result there.\n";
  return text;
}

void add_winners(Json& sweep, const Winners& winners) {
  const Contest& contest = winners.contest;
  Json sides = Json::array();
  for (const Abscissa& side : contest.sides) sides.push_back(side.column);
  sweep["contest"] = {{"column", contest.column.column},
                      {"over", std::move(sides)},
                      {"best", contest.most_is_best ? "most" : "least"},
                      {"tie", contest.tie}};
  Json cells = Json::array();
  for (const ContestCell& cell : winners.cells) cells.push_back(cell_json(winners, cell));
  sweep["winners"] = std::move(cells);
}

}  // namespace weft::commands
