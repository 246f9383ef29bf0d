// An experiment: a layout with its parameters, inputs, outputs and expected results.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/command.hpp"
#include "commands/shared/data.hpp"
#include "commands/shared/job.hpp"

namespace weft::commands {

/// What is set, saved or checked.
struct Target {
  enum class Kind : std::uint8_t {
    symbol,
    field,  ///< A symbol whose blocks, one on each PE, make one two-dimensional array.
    stream,
  };
  Kind kind = Kind::symbol;
  std::string name;  ///< A symbol's, or a stream's "COLOR" or "COLOR@X,Y".
  Span span;         ///< Where an experiment file names it.
};

struct Input {
  Target target;
  Data data;
};

struct Output {
  Target target;
  std::filesystem::path path;
  Block block;  ///< Of a field.
};

struct Expectation {
  Target target;
  Data data;
  double tolerance = 0;  ///< As a share of the largest expected magnitude.
};

/// A cable between two ports, which are named as those of streams are.
struct Link {
  Target target;  ///< Where wavelets leave the fabric.
  std::string to;
};

struct Experiment {
  std::string layout;  ///< A file, which is looked for as an `include` at `layout_span` would be.
  Span layout_span;    ///< Without one, `layout` is a plain path.
  Settings settings;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::vector<Link> links;
  std::vector<Expectation> expectations;
  std::optional<Status> expected_status;
  std::vector<Diagnostic> warnings;  ///< From opening it.
};

struct ExpectationResult {
  std::string name;
  bool met = false;
};

struct ExperimentResult {
  RunSummary run;
  std::vector<ExpectationResult> expectations;
  bool ended_as_expected = false;  ///< The experiment names a status, and the run had it.
  std::vector<OutputFile> files;   ///< None unless the run gave results.
  bool gave_results = false;       ///< See Settings::gives_results.
};

/// The experiment file of a bundled example, by its name. Throws Error.
Source find_example(std::string_view name);

/// Opens a `.paint` file, an experiment file, or a bundled example by its name. Throws Error.
Experiment open_experiment(std::string_view program, const Context& context = {});

/// Each file that the experiment would read values from, with what they are for.
std::vector<std::pair<std::filesystem::path, Target>> data_files(const Experiment& experiment);

/// Throws Error.
Program compile_experiment(const Experiment& experiment, const SourceSearch& search);

/// Does all that comes before the run, and returns the warnings and notes. Throws Error for
/// anything that could not be read, written or checked.
std::vector<Diagnostic> rehearse(const Program& program, Experiment experiment);

/// Throws Error as rehearse() does.
ExperimentResult run_experiment(Experiment experiment);
/// The same, with its sources found by `search`.
ExperimentResult run_experiment(Experiment experiment, const SourceSearch& search);

ExitCode exit_code_of(const ExperimentResult& result);

/// What `weft run` says.
Report experiment_report(const ExperimentResult& result);

// Experiments as TOML files. docs/experiments.md describes the format.

inline constexpr int experiment_format = 1;

/// Throws Error at the first mistake. Data files are not opened yet.
Experiment read_experiment(const Source& source);

// PROGRAM and NAME=VALUE, with the compile options.

Options program_options();
/// What is typed overrides an experiment file.
Experiment read_program(const Arguments& arguments, const Context& context);

}  // namespace weft::commands
