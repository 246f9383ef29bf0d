#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "api/internal.hpp"
#include "base/text/csv.hpp"
#include "commands/collective/collective.hpp"
#include "commands/solve/solve.hpp"
#include "commands/validate/validate.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

constexpr std::string_view folder = "examples/timing/";

/// One line of a file of figures: its cells by column name.
struct Record {
  std::map<std::string, std::string> cells;

  const std::string& text(const std::string& column) const { return cells.at(column); }
  int whole(const std::string& column) const { return std::stoi(text(column)); }
  double cycles(const std::string& column = "cycles") const { return whole(column); }
};

/// A file is a line of credit behind "# ", a line of column names, and then the records.
std::vector<Record> read_records(FigureSet& set) {
  const Source file = bundled_source(fmt::format("{}{}", folder, set.file));
  const std::vector<std::vector<CsvField>> rows = split_csv(file, ',');
  set.source = Span{file}.line_text().substr(2);
  std::vector<Record> records(rows.size() - 2);
  for (std::size_t row = 2; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < rows[1].size(); ++i)
      records[row - 2].cells[rows[1][i].text] = rows[row].at(i).text;
  }
  return records;
}

void check_sound(const RunSummary& run) {
  if (run.status != Status::finished || run.differs) throw BrokenRun(run);
}

Result run_layout(std::string_view name, const Settings& settings) {
  const Source layout = bundled_source(fmt::format("{}{}.paint", folder, name));
  const Run run =
      run_job(Simulation(compile(layout, settings.compile, settings.search())), settings);
  check_sound(run.summary);
  return run.result;
}

double most_of(const Result& result, std::string_view symbol) {
  return std::ranges::max(result.get(symbol).values<std::uint32_t>());
}

/// The last pass of each phase, by name.
std::map<std::string, Phase::Range> solver_phases(Extent grid, int block,
                                                  const Settings& settings) {
  constexpr int sweeps = 3;  // The second is already like all that follow.
  const SolveResult solved =
      solve({.grid = grid, .block = Extent{block, block}, .maxit = sweeps, .settings = settings});
  check_sound(solved.run);
  std::map<std::string, Phase::Range> phases;
  for (const Phase& phase : solved.run.phases) phases[phase.name] = phase.last;
  return phases;
}

double reduce_cycles(CollectiveRequest request, const Settings& settings) {
  request.operation = Operation::reduce;
  request.settings = settings;
  const CollectiveResult reduced = run_collective(request);
  check_sound(reduced.run);
  return static_cast<double>(reduced.cycles);
}

void add_solver_phases(FigureSet& set, const Settings& settings) {
  for (const Record& record : read_records(set)) {
    const Extent grid{record.whole("width"), record.whole("height")};
    const int block = record.whole("block");
    const std::string size = fmt::format("{}x{} PEs, block {}", grid.columns, grid.rows, block);
    const auto phases = solver_phases(grid, block, settings);
    for (const std::string name : {"exchange", "update", "allreduce"}) {
      const bool varies = !record.cells.contains(name);
      set.figures.push_back({.name = fmt::format("{}: {}{}", size, name, varies ? ", most" : ""),
                             .series = name,
                             .published = record.cycles(varies ? name + "_max" : name),
                             .ours = static_cast<double>(phases.at(name).max),
                             .tolerance = Tolerance{.percent = 5},
                             .fitted = true});
      if (!varies) continue;
      set.figures.push_back({.name = fmt::format("{}: {}, least", size, name),
                             .published = record.cycles(name + "_min"),
                             .ours = static_cast<double>(phases.at(name).min),
                             .fitted = true});
    }
  }
}

void add_statements(FigureSet& set, const Settings& settings) {
  const Array cycles = run_layout("statements", settings).get("cycles");
  for (const Record& record : read_records(set)) {
    set.figures.push_back({.name = record.text("what"),
                           .series = "statement",
                           .published = record.cycles(),
                           .ours = cycles.at(set.figures.size()),
                           .tolerance = Tolerance{.percent = 5, .cycles = 2},
                           .fitted = true});
  }
}

void add_stencils(FigureSet& set, const Settings& settings) {
  constexpr int staggered_side = 16;  // On so large a grid, the PEs start far apart.
  for (const Record& record : read_records(set)) {
    const std::string& variant = record.text("variant");
    Settings sized = settings;
    sized.compile.parameters = {
        {"VARIANT", variant}, {"SIDE", record.text("grid_side")}, {"B", record.text("block")}};
    const Result result = run_layout("stencil", sized);
    const std::string name = fmt::format("{0}, {1}x{1} PEs, block {2}", variant,
                                         record.text("grid_side"), record.text("block"));
    set.figures.push_back(
        {.name = name + ": halo",
         .series = "halo",
         .published = record.cycles("halo_cycles"),
         .ours = most_of(result, "halo_cycles"),
         .tolerance = Tolerance{.percent = 15},
         .fitted = variant == "adds",
         .shortfall = record.whole("grid_side") < staggered_side
                          ? ""
                          : "the published count holds the PEs' unequal start; ours start as one"});
    set.figures.push_back({.name = name + ": update",
                           .series = "update",
                           .published = record.cycles("update_cycles"),
                           .ours = most_of(result, "update_cycles"),
                           .tolerance = Tolerance{.percent = 10},
                           .fitted = true});
  }
}

void add_reduces(FigureSet& set, const Settings& settings) {
  for (const Record& record : read_records(set)) {
    CollectiveRequest request{.grid = {record.whole("pes"), 1}, .length = record.whole("length")};
    std::string name = fmt::format("{}, {} PEs, {} values", record.text("algorithm"),
                                   request.grid.columns, request.length);
    if (record.text("algorithm") == to_string(Algorithm::two_phase)) {
      request.algorithm = Algorithm::two_phase;
      request.group = record.whole("group");
      name += ", groups of " + record.text("group");
    }
    set.figures.push_back({.name = name,
                           .series = "reduce",
                           .published = record.cycles(),
                           .ours = reduce_cycles(request, settings),
                           .tolerance = Tolerance{.percent = 3}});
  }
}

/// Each is the difference between a long run and a short one, so that set-up drops out.
void add_slopes(FigureSet& set, const Settings& settings) {
  const auto allreduce = [&](Extent grid) {
    return static_cast<double>(solver_phases(grid, 4, settings).at("allreduce").max);
  };
  const auto cycles_at = [&](const std::string& program, int size) {
    if (program == "allreduce-x") return allreduce({size, 3});
    if (program == "allreduce-y") return allreduce({3, size});
    if (program == "chain") return reduce_cycles({.grid = {size, 1}, .length = 64}, settings);
    Settings sized = settings;
    sized.compile.parameters = {{"PASSES", std::to_string(size)}};
    return static_cast<double>(run_layout(program, sized).cycles());
  };
  constexpr int size = 8;
  for (const Record& record : read_records(set)) {
    const std::string& program = record.text("program");
    set.figures.push_back({.name = record.text("what"),
                           .published = record.cycles(),
                           .ours = (cycles_at(program, 2 * size) - cycles_at(program, size)) / size,
                           .tolerance = Tolerance{.cycles = record.whole("tolerance")},
                           .fitted = true});
  }
}

}  // namespace

std::vector<FigureSet> run_published_programs(const Settings& settings) {
  const auto run = [&](const char* file, const char* machine, auto add_figures) {
    FigureSet set{.file = file, .machine = machine};
    Settings on_machine = settings;
    on_machine.compile.machine = machine;
    add_figures(set, on_machine);
    return set;
  };
  return {run("solver-phases.csv", "wse3", add_solver_phases),
          run("statements.csv", "wse3", add_statements), run("stencil.csv", "wse3", add_stencils),
          run("reduce.csv", "wse2", add_reduces), run("slopes.csv", "wse3", add_slopes)};
}

}  // namespace weft::commands
