#include "commands/sweep/plan/plan.hpp"

#include <algorithm>
#include <set>

#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"

namespace weft::commands {
namespace {

struct List {
  Assignment of;
  std::vector<std::string> values;
};

template <class Settings>
auto find_like(Settings& settings, const Assignment& like) {
  return std::ranges::find_if(settings,
                              [&](const Assignment& it) { return it.sets_the_same_as(like); });
}

std::vector<List> lists_of(const std::vector<Assignment>& settings) {
  std::vector<List> lists;
  for (const Assignment& setting : settings) {
    auto list = std::ranges::find_if(
        lists, [&](const List& it) { return it.of.sets_the_same_as(setting); });
    if (list == lists.end()) list = lists.insert(list, {setting});
    std::set<std::string> seen(list->values.begin(), list->values.end());
    for (std::string& value : expand_values(backquoted(setting.name()), setting.value)) {
      if (seen.insert(value).second) list->values.push_back(std::move(value));
    }
  }
  return lists;
}

void check_count(const std::vector<List>& lists, std::size_t rows) {
  auto count = static_cast<double>(rows);
  for (const List& list : lists) count *= static_cast<double>(list.values.size());
  if (count <= max_sweep_points) return;
  fail(Code{"sweep-too-large"}, {}, "this sweep has {:.0f} points, and the most is {}", count,
       max_sweep_points);
}

/// The lists, then whatever else the rows set.
std::vector<Assignment> varied_by(const std::vector<List>& lists,
                                  const std::vector<LabelledRow>& rows) {
  std::vector<Assignment> varied;
  varied.reserve(lists.size());
  for (const List& list : lists) varied.push_back(list.of);
  for (const LabelledRow& row : rows) {
    for (const Assignment& setting : row.settings) {
      const auto found = find_like(varied, setting);
      if (found - varied.begin() < std::ssize(lists)) {
        fail(Code{"bad-sweep"}, row.span, "this row sets {}, which the sweep also varies",
             backquoted(setting.name()));
      }
      if (found == varied.end()) varied.push_back(setting);
    }
  }
  return varied;
}

std::vector<Assignment> settings_of(std::vector<Assignment> settings, const LabelledRow& row,
                                    const std::vector<List>& lists, std::size_t combination) {
  for (const Assignment& own : row.settings) {
    std::erase_if(settings, [&](const Assignment& it) { return it.sets_the_same_as(own); });
    settings.push_back(own);
  }
  for (auto list = lists.rbegin(); list != lists.rend(); ++list) {
    const std::size_t count = list->values.size();
    settings.push_back({list->of.option, list->of.key, list->values[combination % count]});
    combination /= count;
  }
  return settings;
}

void add_points(SweepPlan& plan, const LabelledRow& row, const std::vector<List>& lists,
                const std::vector<Assignment>& varied) {
  std::size_t combinations = 1;
  for (const List& list : lists) combinations *= list.values.size();
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    SweepPoint point{settings_of(plan.fixed, row, lists, combination)};
    if (plan.labelled) point.cells.push_back(one_line(row.label));
    for (const Assignment& column : varied) {
      const auto found = find_like(point.settings, column);
      point.cells.push_back(found == point.settings.end() ? "" : one_line(found->value));
    }
    plan.points.push_back(std::move(point));
  }
}

}  // namespace

std::string Assignment::name() const {
  return key.empty() ? lower_case(option.substr(option.find_first_not_of('-'))) : key;
}

bool SweepPlan::bears_on_rows(const Assignment& setting, bool timed) const {
  return timed || setting.option != "--threads" || std::ranges::count(columns, setting.name()) > 0;
}

SweepPlan plan_sweep(std::string command, const std::vector<Assignment>& settings,
                     const std::vector<LabelledRow>& rows, std::vector<std::string> reserved) {
  SweepPlan plan{.command = std::move(command), .labelled = !rows.empty()};
  std::vector<List> lists = lists_of(settings);
  for (const auto& [of, values] : lists) {
    if (values.size() == 1) plan.fixed.push_back({of.option, of.key, values.front()});
  }
  std::erase_if(lists, [](const List& list) { return list.values.size() == 1; });
  check_count(lists, std::max<std::size_t>(rows.size(), 1));

  if (plan.labelled) plan.columns.push_back(reserved.emplace_back("label"));
  plan.free_columns = plan.columns.size() + lists.size();
  const std::vector<Assignment> varied = varied_by(lists, rows);
  for (const Assignment& setting : varied) {
    std::string name = one_line(setting.name());
    while (std::ranges::count(reserved, name) > 0) name += '_';
    plan.columns.push_back(reserved.emplace_back(std::move(name)));
  }
  for (const LabelledRow& row : rows) add_points(plan, row, lists, varied);
  if (!plan.labelled) add_points(plan, {}, lists, varied);
  return plan;
}

}  // namespace weft::commands
