// weft run
#include <fmt/core.h>

#include "cli/files.hpp"
#include "cli/observer_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/viewing.hpp"
#include "report/experiment_report.hpp"

namespace weft::cli {
namespace {

using Kind = study::Target::Kind;

/// Drops what an experiment file gives for a name that is also typed on the command line.
template <class Entry>
void drop_from_file(std::vector<Entry>& entries, Kind kind, const std::string& name) {
  std::erase_if(entries, [&](const Entry& entry) {
    const study::Target& target = entry.target;
    return target.span && target.name == name &&
           (target.kind == Kind::stream) == (kind == Kind::stream);
  });
}

void read_inputs(const Arguments& arguments, study::Experiment& experiment) {
  for (const auto& [symbol, value] : arguments.pairs("--set", "SYMBOL=FILE or SYMBOL=NUMBER")) {
    drop_from_file(experiment.inputs, Kind::symbol, symbol);
    experiment.inputs.push_back({{Kind::symbol, symbol}, study::parse_data(value)});
  }
  for (const auto& [port, file] : arguments.pairs("--stream-in", "COLOR=FILE")) {
    drop_from_file(experiment.inputs, Kind::stream, port);
    experiment.inputs.push_back({{Kind::stream, port}, std::filesystem::path(file)});
  }
}

void read_outputs(const Arguments& arguments, study::Experiment& experiment) {
  for (const auto& [symbol, file] : arguments.pairs("--get", "SYMBOL=FILE")) {
    if (file == standard_output) fail_value("--get", file, "a file's name after the `=`");
    drop_from_file(experiment.outputs, Kind::symbol, symbol);
    experiment.outputs.push_back({{Kind::symbol, symbol}, file});
  }
  for (const auto& [port, file] : arguments.pairs("--stream-out", "COLOR=FILE")) {
    if (file == standard_output) fail_value("--stream-out", file, "a file's name after the `=`");
    drop_from_file(experiment.outputs, Kind::stream, port);
    experiment.outputs.push_back({{Kind::stream, port}, file});
  }
}

/// Which data files a run reads and writes is known only once its experiment is.
void check_data_files(const Arguments& arguments, const study::Experiment& experiment) {
  std::vector<NamedFile> files = named_files(run_command().options, arguments);
  const auto add = [&](const study::Data& data, std::string_view role,
                       const study::Target& target) {
    if (const auto* path = std::get_if<std::filesystem::path>(&data)) {
      files.push_back(
          {*path, fmt::format("the {} `{}`", role, target.name), role == "output", true});
    }
  };
  for (const auto& input : experiment.inputs) add(input.data, "input", input.target);
  for (const auto& wanted : experiment.expectations) add(wanted.data, "expectation", wanted.target);
  for (const auto& output : experiment.outputs) add(output.path, "output", output.target);
  check_apart(files);
}

Answer run(const Arguments& arguments, Console& console) {
  study::Experiment experiment = read_program(arguments);
  read_inputs(arguments, experiment);
  read_outputs(arguments, experiment);
  check_data_files(arguments, experiment);
  read_run_options(arguments, console, experiment.settings);
  read_observer_options(arguments, experiment.settings);
  Viewing viewing(arguments, experiment.settings);
  if (arguments.has("--at")) experiment.expected_status.reset();

  study::ExperimentResult result = study::run_experiment(experiment);
  ExitCode code = exit_code_of(result.run);
  if (result.ended_as_expected) code = result.run.differs ? ExitCode::differs : ExitCode::finished;
  Answer answer{code, report::experiment_report(result), std::move(result.files)};
  return viewing.added_to(with_observations(std::move(answer), arguments, result.run));
}

}  // namespace

Command run_command() {
  const Options own{
      {"--set", "SYMBOL=FILE|NUMBER", "Load a symbol before the run", true},
      {"--get", "SYMBOL=FILE", "Save a symbol after the run, as .npy, CSV or raw words", true},
      {"--stream-in", "COLOR=FILE", "Feed 32-bit words in at the edge; COLOR@X,Y picks a port",
       true},
      {"--stream-out", "COLOR=FILE", "Save the words that leave at the edge", true},
  };
  return {.name = "run",
          .summary = "Run a layout, an experiment or a bundled example",
          .example = "weft run chain.paint W=8 N=16 --set row.part=1.5 --get row.part=sums.npy",
          .options =
              join({own, program_options(), run_options(), observer_options(), viewing_options()}),
          .run = run};
}

}  // namespace weft::cli
