#include "commands/sweep/winners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text/excerpt.hpp"

namespace weft::commands {
namespace {

/// Whether rows with one label differ in this column, which the rows set.
bool varies_within_a_label(const SweepPlan& plan, std::size_t column) {
  std::map<std::string, std::string> first;
  return std::ranges::any_of(plan.points, [&](const SweepPoint& point) {
    return first.emplace(point.cells[0], point.cells[column]).first->second != point.cells[column];
  });
}

/// Moves the side that `option` names to `place`.
void put_side(std::vector<Abscissa>& sides, std::size_t place, std::string_view option,
              const std::string& name) {
  const auto found = std::ranges::find(sides, name, &Abscissa::column);
  if (found == sides.end()) {
    std::vector<std::string_view> names;
    names.reserve(sides.size());
    for (const Abscissa& side : sides) names.emplace_back(side.column);
    fail_value(option, name,
               "a column that varies besides that of --winners" +
                   (names.empty() ? "" : ": " + one_of(names)));
  }
  if (place >= sides.size()) {
    fail(Code{"bad-sweep"}, {}, "{} needs two columns that vary besides that of --winners", option);
  }
  Abscissa side = std::move(*found);
  sides.erase(found);
  sides.insert(sides.begin() + static_cast<std::ptrdiff_t>(place), std::move(side));
}

void judge(ContestCell& cell, const Contest& contest, std::size_t entrants) {
  std::vector<Entry>& ranking = cell.ranking;
  std::ranges::sort(ranking, {}, [&](const Entry& entry) {
    return std::pair(contest.most_is_best ? -entry.figure : entry.figure, entry.entrant);
  });
  // A rows file may enter a label twice, and then its better result counts.
  std::vector<bool> ranked(entrants);
  std::erase_if(ranking, [&](const Entry& entry) {
    const bool again = ranked[entry.entrant];
    ranked[entry.entrant] = true;
    return again;
  });
  for (std::size_t entrant = 0; entrant < entrants; ++entrant) {
    if (!ranked[entrant]) cell.missing.push_back(entrant);
  }
  for (const Entry& entry : ranking) {
    const auto [less, more] = std::minmax(ranking.front().figure, entry.figure);
    if (more - less > contest.tie * std::abs(less)) {
      if (less > 0) cell.margin = (more - less) / less;
      return;
    }
    ++cell.winners;
  }
}

}  // namespace

Contest plan_contest(const SweepPlan& plan, const ContestRequest& request) {
  Contest contest{abscissa_called(plan, request.column)};
  if (contest.column.index >= plan.free_columns) {
    throw Error(error(Code{"bad-sweep"}, {},
                      "{} is set by the rows, so its values are not all tried",
                      backquoted(request.column))
                    .with_note("`--winners label` compares the rows"));
  }
  if (contest.column.places.size() < 2) {
    fail(Code{"bad-sweep"}, {}, "--winners needs two or more values of {} to compare",
         backquoted(request.column));
  }
  for (std::size_t index = 0; index < plan.columns.size(); ++index) {
    if (index == contest.column.index) continue;
    if (index < plan.free_columns || varies_within_a_label(plan, index))
      contest.sides.push_back(abscissa_called(plan, plan.columns[index]));
  }

  std::ranges::stable_sort(contest.sides, {}, [](const Abscissa& side) {
    return std::tuple(!side.numeric, side.measure.empty(), -std::ssize(side.places));
  });
  if (request.up && request.up == request.across)
    fail(Code{"bad-sweep"}, {}, "--x and --map-y both name {}", backquoted(*request.up));
  if (request.across) put_side(contest.sides, 0, "--x", *request.across);
  if (request.up) put_side(contest.sides, 1, "--map-y", *request.up);
  return contest;
}

Winners find_winners(const SweepResult& result, const Contest& contest, const std::string& figure) {
  Winners winners{contest};
  std::map<std::string, std::size_t> entrant_places;
  std::map<std::vector<std::string>, std::size_t> cell_places;
  for (std::size_t index = 0; index < result.rows.size(); ++index) {
    const std::vector<std::string>& values = result.plan.points[index].cells;
    const std::string& name = values[contest.column.index];
    const auto [entrant, new_entrant] = entrant_places.emplace(name, winners.entrants.size());
    if (new_entrant) winners.entrants.push_back(name);
    std::vector<std::string> at;
    at.reserve(contest.sides.size());
    for (const Abscissa& side : contest.sides) at.push_back(values[side.index]);
    const auto [cell, new_cell] = cell_places.emplace(at, winners.cells.size());
    if (new_cell) winners.cells.push_back({std::move(at)});

    const std::optional<SweepRow>& row = result.rows[index];
    if (const auto number = row && row->finished() ? figure_of(*row, figure) : std::nullopt)
      winners.cells[cell->second].ranking.push_back({entrant->second, *number});
  }
  for (ContestCell& cell : winners.cells) judge(cell, contest, winners.entrants.size());
  return winners;
}

std::vector<WinnersPanel> panels_of(const Winners& winners) {
  const std::vector<Abscissa>& sides = winners.contest.sides;
  std::vector<WinnersPanel> panels;
  std::map<std::vector<std::string>, std::size_t> places;
  for (const ContestCell& cell : winners.cells) {
    std::vector<std::string> names;
    for (std::size_t side = 2; side < sides.size(); ++side)
      names.push_back(name_in(sides[side], cell.at[side]));
    const auto [place, is_new] = places.emplace(names, panels.size());
    if (is_new) panels.push_back({fmt::format("{}", fmt::join(names, ", "))});
    panels[place->second].cells.push_back(&cell);
  }
  return panels;
}

std::vector<std::string> values_along(const Contest& contest, std::size_t side) {
  if (side >= contest.sides.size()) return {""};
  const std::map<std::string, double>& places = contest.sides[side].places;
  std::vector<std::string> values;
  values.reserve(places.size());
  for (const auto& [value, place] : places) values.push_back(value);
  std::ranges::stable_sort(values, {}, [&](const std::string& value) { return places.at(value); });
  return values;
}

std::size_t place_along(const ContestCell& cell, std::size_t side,
                        const std::vector<std::string>& values) {
  if (side >= cell.at.size()) return 0;
  return static_cast<std::size_t>(std::ranges::find(values, cell.at[side]) - values.begin());
}

}  // namespace weft::commands
