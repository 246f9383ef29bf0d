// weft compare: two runs side by side, in all, by phase, and by line if both were profiled.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "commands/command.hpp"
#include "commands/compare/saved_run.hpp"

namespace weft::commands {
namespace {

using Line = SavedRun::Line;
using SavedPhase = SavedRun::Phase;

constexpr std::size_t lines_shown = 15;

/// The same thing in both runs, or in only one.
template <class Item>
struct Pair {
  const Item* a = nullptr;
  const Item* b = nullptr;

  const Item& either() const { return b != nullptr ? *b : *a; }
  static std::int64_t of(const Item* item, std::int64_t Item::*part) {
    return item != nullptr ? item->*part : 0;
  }
  std::int64_t change(std::int64_t Item::*part) const { return of(b, part) - of(a, part); }
};

/// Pairs items that have the same key, in order; each later key pairs what is still left over.
template <class Item, class... Keys>
std::vector<Pair<Item>> pair_up(const std::vector<Item>& a, const std::vector<Item>& b,
                                const Keys&... keys) {
  std::vector<Pair<Item>> pairs;
  pairs.reserve(a.size() + b.size());
  for (const Item& item : a) pairs.push_back({&item, nullptr});
  std::vector<const Item*> left;
  left.reserve(b.size());
  for (const Item& item : b) left.push_back(&item);

  const auto pair_by = [&](const auto& key) {
    std::multimap<decltype(key(a.front())), Pair<Item>*> unpaired;
    for (Pair<Item>& pair : pairs) {
      if (pair.b == nullptr) unpaired.emplace(key(*pair.a), &pair);
    }
    std::erase_if(left, [&](const Item* item) {
      const auto first = unpaired.lower_bound(key(*item));
      if (first == unpaired.end() || first->first != key(*item)) return false;
      unpaired.extract(first).mapped()->b = item;
      return true;
    });
  };
  (pair_by(keys), ...);
  for (const Item* item : left) pairs.push_back({nullptr, item});
  return pairs;
}

/// An edit moves lines and a copy renames their file, so what counts in the end is their text.
/// The greatest changes come first.
std::vector<Pair<Line>> pair_lines(const std::vector<Line>& a, const std::vector<Line>& b) {
  std::vector<Pair<Line>> pairs = pair_up(
      a, b, [](const Line& line) { return std::tie(line.text, line.file, line.line); },
      [](const Line& line) { return std::tie(line.text, line.file); },
      [](const Line& line) { return std::tie(line.text); },
      [](const Line& line) { return std::tie(line.file, line.line); });
  std::ranges::stable_sort(pairs, std::greater{}, [](const Pair<Line>& pair) {
    return std::abs(pair.change(&Line::running)) + std::abs(pair.change(&Line::waiting));
  });
  return pairs;
}

std::string signed_text(std::int64_t change) { return (change > 0 ? "+" : "") + grouped(change); }

std::string change_text(std::int64_t a, std::int64_t b) {
  if (a == b || a == 0) return signed_text(b - a);
  return fmt::format("{} ({}{})", signed_text(b - a), b > a ? "+" : "", percent(b - a, a));
}

template <class Item>
std::string cell(const Item* item, std::int64_t Item::*part) {
  return item != nullptr ? grouped(item->*part) : "-";
}

std::string runs_text(const SavedRun& a, const SavedRun& b) {
  const auto row = [&](std::string name, std::int64_t SavedRun::*part) {
    return Row{std::move(name), grouped(a.*part), grouped(b.*part), change_text(a.*part, b.*part)};
  };
  return fmt::format("A is {}, and B is {}.\n\n", a.name, b.name) +
         table("<>>>", {{"", "A", "B", "change"},
                        {"status", a.status, b.status},
                        {"machine", a.machine, b.machine},
                        row("PEs", &SavedRun::pes),
                        row("cycles", &SavedRun::cycles),
                        row("wavelet hops", &SavedRun::wavelet_hops)});
}

std::string phases_text(const std::vector<Pair<SavedPhase>>& phases) {
  if (phases.empty()) return "";
  std::vector<Row> rows{{"phase", "passes A", "passes B", "cycles A", "cycles B", "change"}};
  for (const Pair<SavedPhase>& phase : phases) {
    const Cycle before = Pair<SavedPhase>::of(phase.a, &SavedPhase::total);
    rows.push_back({phase.either().name, cell(phase.a, &SavedPhase::passes),
                    cell(phase.b, &SavedPhase::passes), cell(phase.a, &SavedPhase::total),
                    cell(phase.b, &SavedPhase::total),
                    change_text(before, before + phase.change(&SavedPhase::total))});
  }
  return '\n' + table("<>>>>>", rows);
}

bool has_changed(const Pair<Line>& pair) {
  return pair.change(&Line::running) != 0 || pair.change(&Line::waiting) != 0;
}

std::string lines_text(const std::vector<Pair<Line>>& lines) {
  const auto changed = static_cast<std::size_t>(std::ranges::count_if(lines, has_changed));
  if (changed == 0) return "\nEvery line took the same cycles in both.\n";
  std::vector<Row> rows{{"line", "running A", "B", "change", "waiting A", "B", "change"}};
  for (const Pair<Line>& pair : lines | std::views::take(std::min(changed, lines_shown))) {
    Row& row = rows.emplace_back(Row{fmt::format("{}:{}", pair.either().file, pair.either().line)});
    for (const auto part : {&Line::running, &Line::waiting}) {
      row.insert(row.end(),
                 {cell(pair.a, part), cell(pair.b, part), signed_text(pair.change(part))});
    }
    row.push_back(shortened(pair.either().text));
  }
  return fmt::format("\nCycles of all threads of all PEs, on {} of the {} that changed:\n\n{}",
                     rows.size() - 1, counted(static_cast<std::int64_t>(changed), "line"),
                     table("<>>>>>><", rows));
}

Json side_json(const SavedRun* run) {
  return Json{{"report", run->name},
              {"version", run->version},
              {"status", run->status},
              {"machine", run->machine},
              {"pes", run->pes},
              {"cycles", run->cycles},
              {"wavelet_hops", run->wavelet_hops}};
}

Json side_json(const SavedPhase* phase) {
  return Json{{"name", phase->name}, {"count", phase->passes}, {"cycles", phase->total}};
}

Json side_json(const Line* line) {
  return Json{{"file", line->file},
              {"line", line->line},
              {"text", line->text},
              {"running", line->running},
              {"waiting", line->waiting}};
}

template <class Item>
Json pair_json(const Pair<Item>& pair) {
  return Json{{"a", pair.a != nullptr ? side_json(pair.a) : Json()},
              {"b", pair.b != nullptr ? side_json(pair.b) : Json()}};
}

Report compare_report(const SavedRun& a, const SavedRun& b) {
  const auto phases =
      pair_up(a.phases, b.phases, [](const SavedPhase& phase) { return phase.name; });
  Report report{runs_text(a, b) + phases_text(phases), json_heading("finished")};
  Json comparison = pair_json<SavedRun>({&a, &b});
  comparison["phases"] = list_of(phases, pair_json<SavedPhase>);
  if (a.lines && b.lines) {
    const std::vector<Pair<Line>> lines = pair_lines(*a.lines, *b.lines);
    report.text += lines_text(lines);
    comparison["lines"] = list_of(lines, pair_json<Line>);
  } else {
    report.text += "\nTo compare them by line too, make both runs with --profile.\n";
  }
  if (a.version != b.version) {
    report.diagnostics.push_back(
        warning(Code{"compare-versions"}, {},
                "A is from Weft {} and B from Weft {}, whose figures may differ for one "
                "and the same program",
                a.version, b.version));
  }
  report.json["compare"] = std::move(comparison);
  return report;
}

Answer compare(const Arguments& arguments, const Context& /*context*/) {
  const SavedRun a = read_saved_run(arguments.text("A.json").value_or(""));
  const SavedRun b = read_saved_run(arguments.text("B.json").value_or(""));
  return {.report = compare_report(a, b)};
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Set two runs side by side, by phase and by line",
          .example = "weft compare before.json after.json",
          .options = {{"A.json", "", "The report of a run, as --json wrote it", FileUse::input},
                      {"B.json", "", "That of another. With --profile on both, lines are compared",
                       FileUse::input}},
          .run = compare};
}

}  // namespace weft::commands
