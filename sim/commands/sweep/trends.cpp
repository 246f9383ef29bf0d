#include "commands/sweep/trends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "base/text/excerpt.hpp"
#include "commands/sweep/plan/plan.hpp"

namespace weft::commands {
namespace {

using Sides = std::vector<double>;

/// Crossings are sought between every two curves, which among more than this is a wall of text.
constexpr std::size_t most_curves_crossed = 16;

/// The side to measure sizes by, and its name: the one that changes, or any if they are all alike.
std::optional<std::pair<std::size_t, std::string>> telling_side(const std::vector<Sides>& sizes) {
  const auto square = [](const Sides& it) { return std::ranges::min(it) == std::ranges::max(it); };
  const auto single = [](const Sides& it) { return it.size() == 1; };
  if (std::ranges::all_of(sizes, single)) return {{0, ""}};
  if (std::ranges::all_of(sizes, square)) return {{0, "side"}};
  constexpr std::array names{"width", "height", "depth"};
  for (std::size_t side = 0; side < std::min(names.size(), sizes.front().size()); ++side) {
    const auto differs_only_there = [&](Sides size) {
      if (side < size.size()) size[side] = sizes.front()[side];
      return size == sizes.front();
    };
    if (std::ranges::all_of(sizes, differs_only_there)) return {{side, names.at(side)}};
  }
  return std::nullopt;
}

Abscissa abscissa_of(const SweepPlan& plan, std::size_t index) {
  Abscissa x{.column = plan.columns[index], .index = index};
  std::vector<Sides> sizes;
  for (const SweepPoint& point : plan.points) {
    const std::string& value = point.cells[index];
    if (x.places.emplace(value, sizes.size()).second) sizes.push_back(sides_of(value));
  }
  x.numeric = std::ranges::none_of(sizes, &Sides::empty) && !(plan.labelled && index == 0);
  if (!x.numeric) return x;
  const auto side = telling_side(sizes);
  x.measure = side ? side->second : "product";
  for (auto& [value, place] : x.places) {
    const Sides size = sides_of(value);
    const double product = std::accumulate(size.begin(), size.end(), 1.0, std::multiplies());
    place = side ? size[side->first] : size.size() == 1 ? product * product : product;
  }
  return x;
}

/// Labels that are all different name points, and cannot also name curves through them.
bool labels_repeat(const SweepPlan& plan) {
  std::set<std::vector<std::string>> seen;
  return std::ranges::any_of(plan.points, [&](const SweepPoint& point) {
    return !seen.emplace(point.cells.begin(),
                         point.cells.begin() + static_cast<std::ptrdiff_t>(plan.free_columns))
                .second;
  });
}

std::optional<Fit> fit_line(const std::vector<Sample>& samples) {
  if (samples.empty() || samples.front().x == samples.back().x) return std::nullopt;
  Sample mean;
  for (const Sample& sample : samples) {
    mean.x += sample.x / static_cast<double>(samples.size());
    mean.y += (sample.y - samples.front().y) / static_cast<double>(samples.size());
  }
  mean.y += samples.front().y;  // Summed as differences, so that a flat curve has no slope at all.
  double spread = 0;
  double together = 0;
  for (const Sample& sample : samples) {
    spread += (sample.x - mean.x) * (sample.x - mean.x);
    together += (sample.x - mean.x) * (sample.y - mean.y);
  }
  Fit fit{.slope = together / spread, .intercept = mean.y - together / spread * mean.x};
  for (const Sample& sample : samples) {
    const double error = fit.intercept + fit.slope * sample.x - sample.y;
    if (sample.y != 0) fit.worst_error = std::max(fit.worst_error, std::abs(error / sample.y));
  }
  return fit;
}

std::optional<Fit> fit_curve(std::vector<Sample> samples) {
  std::optional<Fit> fit = fit_line(samples);
  for (Sample& sample : samples) {
    if (sample.x <= 0 || sample.y <= 0) return fit;
    sample = {std::log(sample.x), std::log(sample.y)};
  }
  if (const auto power = fit_line(samples); fit && power) fit->exponent = power->slope;
  return fit;
}

/// Curves that only touch do not cross.
void add_crossings(const Curve& one, const Curve& other, const SweepPlan& plan, const Abscissa& x,
                   std::vector<Crossing>& crossings) {
  const auto value = [&](const Sample& sample) { return plan.points[sample.point].cells[x.index]; };
  std::optional<Sample> apart;  // The last gap that was not 0.
  Sample previous;
  for (const Sample& sample : one.samples) {
    const auto beside = std::ranges::lower_bound(other.samples, sample.x, {}, &Sample::x);
    if (beside == other.samples.end() || beside->x != sample.x) continue;
    const Sample gap{sample.x, sample.y - beside->y, sample.point};
    if (apart && apart->y * gap.y < 0) {
      crossings.push_back({.lower_before = gap.y > 0 ? one.series : other.series,
                           .lower_after = gap.y > 0 ? other.series : one.series,
                           .before = value(*apart),
                           .after = value(gap),
                           .x = std::lerp(previous.x, gap.x, previous.y / (previous.y - gap.y))});
    }
    if (gap.y != 0) apart = gap;
    previous = gap;
  }
}

void analyse(CurveGroup& group, const SweepPlan& plan, const Abscissa& x) {
  for (Curve& curve : group.curves) {
    std::ranges::stable_sort(curve.samples, {}, &Sample::x);
    if (x.numeric) curve.fit = fit_curve(curve.samples);
  }
  if (!x.numeric || group.curves.size() > most_curves_crossed) return;
  for (auto one = group.curves.begin(); one != group.curves.end(); ++one) {
    for (auto other = one + 1; other != group.curves.end(); ++other) {
      add_crossings(*one, *other, plan, x, group.crossings);
    }
  }
}

/// The columns that tell curves apart. The first, which names the series, is not numeric if any is.
std::vector<Abscissa> other_columns(const SweepPlan& plan, const Abscissa& x) {
  const bool labels_name_points = x.index >= plan.free_columns && !labels_repeat(plan);
  std::vector<Abscissa> others;
  for (std::size_t index = labels_name_points ? 1 : 0; index < plan.free_columns; ++index) {
    if (index != x.index) others.push_back(abscissa_of(plan, index));
  }
  std::ranges::stable_sort(others, {}, [](const Abscissa& column) {
    return std::pair(column.numeric, -std::ssize(column.places));
  });
  return others;
}

}  // namespace

Abscissa abscissa_called(const SweepPlan& plan, const std::string& column) {
  const auto found = std::ranges::find(plan.columns, column);
  if (found != plan.columns.end()) return abscissa_of(plan, found - plan.columns.begin());
  fail(Code{"bad-sweep"}, {}, "the sweep does not vary {}{}", backquoted(column),
       did_you_mean(column, plan.columns));
}

std::string name_in(const Abscissa& column, const std::string& value) {
  const bool bare = !column.numeric && value != "true" && value != "false";
  return bare ? value : fmt::format("{} {}", column.column, value);
}

std::optional<Abscissa> choose_abscissa(const SweepPlan& plan,
                                        const std::optional<std::string>& column) {
  if (column) return abscissa_called(plan, *column);
  const auto merit = [](const Abscissa& x) {
    return std::pair(x.numeric && x.places.size() > 1, x.places.size());
  };
  std::optional<Abscissa> best;
  const std::size_t candidates = labels_repeat(plan) ? plan.columns.size() : plan.free_columns;
  for (std::size_t index = 0; index < candidates; ++index) {
    Abscissa x = abscissa_of(plan, index);
    if (!best || merit(x) > merit(*best)) best = std::move(x);
  }
  return best;
}

std::optional<double> figure_of(const SweepRow& row, std::string_view figure) {
  const Sides numbers = sides_of(row[figure]);
  return numbers.size() == 1 ? std::optional(numbers.front()) : std::nullopt;
}

Trends find_trends(const SweepResult& result, const Abscissa& x, const std::string& figure) {
  const std::vector<Abscissa> others = other_columns(result.plan, x);
  Trends trends{.x = x, .y = figure};
  std::map<std::string, std::size_t> series_places;
  std::map<std::string, std::size_t> group_places;
  std::map<std::pair<std::size_t, std::size_t>, Curve> curves;  // By group and series.
  for (std::size_t index = 0; index < result.rows.size(); ++index) {
    const SweepPoint& point = result.plan.points[index];
    std::vector<std::string> names(std::max<std::size_t>(others.size(), 1));
    std::ranges::transform(others, names.begin(),
                           [&](const Abscissa& it) { return name_in(it, point.cells[it.index]); });
    const std::string title = fmt::format("{}", fmt::join(names.begin() + 1, names.end(), ", "));
    const auto [series, new_series] = series_places.emplace(names.front(), trends.series.size());
    if (new_series) {
      trends.series.push_back(names.front());
      trends.series_values.push_back(others.empty() ? "" : point.cells[others.front().index]);
    }
    const auto [group, new_group] = group_places.emplace(title, trends.groups.size());
    if (new_group) trends.groups.push_back({title});

    const std::optional<SweepRow>& row = result.rows[index];
    const std::optional<double> y = row && row->finished() ? figure_of(*row, figure) : std::nullopt;
    if (!y) continue;
    Curve& curve = curves[{group->second, series->second}];
    curve.series = series->second;
    curve.samples.push_back({x.places.at(point.cells[x.index]), *y, index});
  }
  for (auto& [place, curve] : curves) trends.groups[place.first].curves.push_back(std::move(curve));
  for (CurveGroup& group : trends.groups) analyse(group, result.plan, x);
  return trends;
}

}  // namespace weft::commands
