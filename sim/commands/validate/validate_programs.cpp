// Reads the files of published figures, and runs the program that each row names. The README of
// examples/timing explains their columns.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "api/internal.hpp"
#include "base/text/csv.hpp"
#include "commands/collective/collective.hpp"
#include "commands/validate/validate.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

Source timing_file(std::string_view name) {
  return bundled_source(fmt::format("examples/timing/{}", name));
}

/// One line of a file, by column name. A column that the file lacks is empty.
class Record {
 public:
  Record(const std::vector<CsvField>& columns, const std::vector<CsvField>& cells) {
    for (std::size_t i = 0; i < columns.size(); ++i) cells_[columns[i].text] = cells.at(i).text;
  }

  std::string operator[](const std::string& column) const {
    const auto found = cells_.find(column);
    return found != cells_.end() ? found->second : "";
  }
  bool has(const std::string& column) const { return !(*this)[column].empty(); }
  int whole(const std::string& column, int otherwise = 0) const {
    return has(column) ? std::stoi((*this)[column]) : otherwise;
  }

 private:
  std::map<std::string, std::string> cells_;
};

/// A file is a line of comment behind "# ", a line of column names, and then the records.
std::vector<Record> records_of(const Source& file) {
  const std::vector<std::vector<CsvField>> rows = split_csv(file, ',');
  std::vector<Record> records;
  for (std::size_t row = 2; row < rows.size(); ++row) records.emplace_back(rows[1], rows[row]);
  return records;
}

/// From "W=3 H=2".
std::map<std::string, std::string> parameters_of(const std::string& text) {
  std::map<std::string, std::string> parameters;
  std::istringstream words(text);
  for (std::string word; words >> word;)
    parameters[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  return parameters;
}

void check_sound(const RunSummary& run) {
  if (run.status != Status::finished || run.differs) throw BrokenRun(run);
}

/// Measures the rows of one file. Each program runs once, however many rows read it.
class Stopwatch {
 public:
  explicit Stopwatch(Settings settings) : settings_(std::move(settings)) {}

  double cycles(const Record& row) {
    const double base = row.has("against") ? measure(row, row["against"]) : 0;
    return (measure(row, row["parameters"]) - base) / row.whole("passes", 1);
  }

 private:
  double measure(const Record& row, const std::string& parameters) {
    if (!row.has("layout")) return reduce_cycles(parameters_of(parameters));
    const Result& result = run(row["layout"], parameters);
    if (!row.has("least"))
      return row.has("most") ? range_of(result, row["most"]).max
                             : static_cast<double>(result.cycles());
    const double least = range_of(result, row["least"]).min;
    return row.has("most") ? range_of(result, row["most"]).max - least : least;
  }

  /// Of a symbol on all its PEs, or of one element, as in `cycles[2]`.
  static std::ranges::minmax_result<double> range_of(const Result& result,
                                                     const std::string& name) {
    const std::size_t bracket = name.find('[');
    const Array values = result.get(name.substr(0, bracket));
    if (bracket != std::string::npos) {
      const double element = values.at(std::stoul(name.substr(bracket + 1)));
      return {element, element};
    }
    std::ranges::minmax_result range{values.at(0), values.at(0)};
    for (std::size_t i = 1; i < values.size(); ++i)
      range = {std::min(range.min, values.at(i)), std::max(range.max, values.at(i))};
    return range;
  }

  const Result& run(const std::string& layout, const std::string& parameters) {
    const auto known = results_.find({layout, parameters});
    if (known != results_.end()) return known->second;
    Settings sized = settings_;
    for (const auto& [name, value] : parameters_of(parameters))
      sized.compile.parameters.insert({name, value});
    const Source source = timing_file(layout.ends_with(".csl") ? layout : layout + ".paint");
    const Run made = run_job(Simulation(compile(source, sized.compile, sized.search())), sized);
    check_sound(made.summary);
    return results_.emplace(std::pair(layout, parameters), made.result).first->second;
  }

  /// Along one row of PEs.
  double reduce_cycles(const std::map<std::string, std::string>& parameters) const {
    CollectiveRequest request{.operation = Operation::reduce,
                              .grid = {std::stoi(parameters.at("pes")), 1},
                              .length = std::stoi(parameters.at("length")),
                              .settings = settings_};
    if (parameters.at("algorithm") == to_string(Algorithm::two_phase)) {
      request.algorithm = Algorithm::two_phase;
      request.group = std::stoi(parameters.at("group"));
    }
    const CollectiveResult reduced = run_collective(request);
    check_sound(reduced.run);
    return static_cast<double>(reduced.cycles);
  }

  Settings settings_;
  std::map<std::pair<std::string, std::string>, Result> results_;
};

}  // namespace

std::vector<FigureSet> published_sets() {
  std::vector<FigureSet> sets;
  for (const Record& row : records_of(timing_file("sources.csv"))) {
    sets.push_back({.file = row["file"],
                    .source = std::string(Span{timing_file(row["file"])}.line_text().substr(2)),
                    .origin = row["origin"],
                    .machine = row["machine"],
                    .fitted = row["in_fit"] == "yes"});
  }
  return sets;
}

void measure(FigureSet& set, Settings settings) {
  settings.compile.machine = set.machine;
  Stopwatch stopwatch(std::move(settings));
  for (const Record& row : records_of(timing_file(set.file))) {
    PublishedFigure figure{.name = row["figure"],
                           .series = row["series"],
                           .resolution = row.whole("resolution"),
                           .published = std::stod(row["published"]),
                           .ours = stopwatch.cycles(row),
                           .known_miss_percent = row.whole("known_miss_percent"),
                           .shortfall = row["reason"]};
    if (row.has("percent") || row.has("cycles"))
      figure.tolerance = {.percent = row.whole("percent"), .cycles = row.whole("cycles")};
    set.figures.push_back(std::move(figure));
  }
}

}  // namespace weft::commands
