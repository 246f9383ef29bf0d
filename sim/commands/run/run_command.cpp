// weft run

#include "commands/run/experiment_report.hpp"
#include "commands/run/program_options.hpp"
#include "commands/shared/options.hpp"
#include "commands/watching/watching.hpp"

namespace weft::commands {
namespace {

/// Drops what an experiment file gives for a name that is also typed on the command line.
template <class Entry>
void drop_from_file(std::vector<Entry>& entries, Target::Kind kind, const std::string& name) {
  std::erase_if(entries, [&](const Entry& entry) {
    const Target& target = entry.target;
    return target.span && target.name == name &&
           (target.kind == Target::Kind::stream) == (kind == Target::Kind::stream);
  });
}

void read_inputs(const Arguments& arguments, Experiment& experiment) {
  for (const auto& [symbol, value] : arguments.pairs("--set", "SYMBOL=FILE or SYMBOL=NUMBER")) {
    drop_from_file(experiment.inputs, Target::Kind::symbol, symbol);
    experiment.inputs.push_back({{Target::Kind::symbol, symbol}, parse_data(value)});
  }
  for (const auto& [port, file] : arguments.pairs("--stream-in", "COLOR=FILE")) {
    drop_from_file(experiment.inputs, Target::Kind::stream, port);
    experiment.inputs.push_back({{Target::Kind::stream, port}, std::filesystem::path(file)});
  }
}

void read_outputs(const Arguments& arguments, Experiment& experiment) {
  for (const auto& [symbol, file] : arguments.pairs("--get", "SYMBOL=FILE")) {
    drop_from_file(experiment.outputs, Target::Kind::symbol, symbol);
    experiment.outputs.push_back({{Target::Kind::symbol, symbol}, file});
  }
  for (const auto& [port, file] : arguments.pairs("--stream-out", "COLOR=FILE")) {
    drop_from_file(experiment.outputs, Target::Kind::stream, port);
    experiment.outputs.push_back({{Target::Kind::stream, port}, file});
  }
}

Experiment read_request(const Arguments& arguments, const Context& context) {
  Experiment experiment = read_program(arguments, context);
  read_inputs(arguments, experiment);
  read_outputs(arguments, experiment);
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
  const ExitCode code = exit_code_of(
      result.ended_as_expected ? Status::finished : result.run.status, result.run.differs);
  return with_views({code, experiment_report(result), std::move(result.files)}, arguments,
                    result.run, arguments.text("PROGRAM").value_or(""));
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
  };
  return {.name = "run",
          .summary = "Run a layout, an experiment or a bundled example",
          .example = "weft run chain.paint W=8 N=16 --set row.part=1.5 --get row.part=sums.npy",
          .options = join({own, program_options(), run_options(), watching_options()}),
          .run = answer,
          .sweepable = Sweepable{experiment_report({}).figures, rehearse_run}};
}

}  // namespace weft::commands
