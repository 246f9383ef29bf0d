// weft run
#include "api/internal.hpp"
#include "commands/run/experiment.hpp"
#include "commands/shared/options.hpp"
#include "commands/shared/run_report.hpp"
#include "commands/watching/watching.hpp"

namespace weft::commands {
namespace {

/// Each NAME=VALUE of the option takes the place of what an experiment file gives for that name.
template <class Entry, class Read>
void read_entries(const Arguments& arguments, std::string_view option, std::string_view form,
                  Target::Kind kind, Read read, std::vector<Entry>& entries) {
  for (const auto& pair : arguments.pairs(option, form)) {
    std::erase_if(entries, [&](const Entry& entry) {
      const Target& target = entry.target;
      return target.span && target.name == pair.first &&
             (target.kind == Target::Kind::stream) == (kind == Target::Kind::stream);
    });
    entries.push_back({{kind, pair.first}, read(pair.second)});
  }
}

Experiment read_request(const Arguments& arguments, const Context& context) {
  Experiment experiment = read_program(arguments, context);
  using enum Target::Kind;
  const auto as_file = [](const std::string& name) { return std::filesystem::path(name); };
  read_entries(arguments, "--set", "SYMBOL=FILE or SYMBOL=NUMBER", symbol, parse_data,
               experiment.inputs);
  read_entries(arguments, "--stream-in", "COLOR=FILE", stream, as_file, experiment.inputs);
  read_entries(arguments, "--get", "SYMBOL=FILE", symbol, as_file, experiment.outputs);
  read_entries(arguments, "--stream-out", "COLOR=FILE", stream, as_file, experiment.outputs);
  read_entries(arguments, "--link", "COLOR@X,Y=COLOR@X,Y", stream, std::identity{},
               experiment.links);
  if (const auto cycles = arguments.integer("--link-cycles", 1, max_link_cycles))
    experiment.settings.run.link_cycles = static_cast<int>(*cycles);
  read_watching_options(arguments, experiment.settings);
  if (experiment.settings.watch.last_state) experiment.expected_status.reset();
  return experiment;
}

void rehearse_run(const Arguments& arguments, const Context& context) {
  const Experiment experiment = read_request(arguments, context);
  rehearse(compile_experiment(experiment, experiment.settings.search()), experiment);
}

Answer answer(const Arguments& arguments, const Context& context) {
  ExperimentResult result = run_experiment(read_request(arguments, context));
  return with_views({.exit_code = exit_code_of(result),
                     .report = experiment_report(result),
                     .files = std::move(result.files),
                     .files_are_sound = result.gave_results && !result.run.differs},
                    arguments, result.run, arguments.text("PROGRAM").value_or(""));
}

}  // namespace

Command run_command() {
  const Options own{
      pairs({"--set", "SYMBOL=FILE|NUMBER", "Load a symbol before the run", FileUse::data_input}),
      pairs({"--get", "SYMBOL=FILE", "Save a symbol after the run, as .npy, CSV or raw words",
             FileUse::data_output}),
      pairs({"--stream-in", "COLOR=FILE",
             "Feed 32-bit words in at the edge; COLOR@X,Y picks a port", FileUse::data_input}),
      pairs({"--stream-out", "COLOR=FILE", "Save the words that leave at the edge",
             FileUse::data_output}),
      pairs({.name = "--link",
             .placeholder = "PORT=PORT",
             .help = "A cable: what leaves at one COLOR@X,Y enters at the other",
             .is_one_value = [](std::string_view) { return true; }}),
      {"--link-cycles", "N", "The latency of each cable (one hop's)"},
  };
  return {.name = "run",
          .summary = "Run a layout, an experiment or a bundled example",
          .example = "weft run chain.paint W=8 N=16 --set row.part=1.5 --get row.part=sums.npy",
          .options = join({own, program_options(), run_options(), watching_options()}),
          .run = answer,
          .simulates = true,
          .sweepable = Sweepable{experiment_report({}).figures, rehearse_run}};
}

ExitCode exit_code_of(const ExperimentResult& result) {
  return exit_code_of(result.ended_as_expected ? Status::finished : result.run.status,
                      result.run.differs);
}

Report experiment_report(const ExperimentResult& result) {
  Report report = run_report(result.run, {cycles_figure(result.run.cycles)});
  add_phase_figures(result.run, report.figures);
  report.text = prints_text(result.run) + run_text(result.run);
  if (result.expectations.empty()) return report;

  std::vector<Row> rows;
  Json verdicts = Json::array();
  for (const auto& [name, met] : result.expectations) {
    rows.push_back({name, met ? "as expected" : "NOT AS EXPECTED"});
    verdicts.emplace_back(Json{{"name", name}, {"met", met}});
  }
  report.text += '\n' + table("<<", rows);
  report.json["expectations"] = std::move(verdicts);
  return report;
}

}  // namespace weft::commands
