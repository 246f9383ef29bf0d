// What an exercise is made of, and which of its files students are to change.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "commands/grade/grade.hpp"
#include "commands/grade/source_names.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

/// For an experiment that sets no limit, so that an endless submission still ends.
constexpr Cycle default_grading_cycles = 10'000'000;

/// Compiles the exercise as it is handed out, and keeps each source that this opens.
void collect_sources(const Experiment& experiment, Texts& sources) {
  std::map<std::string, fs::path> names;  // What each opened source is called in `sources`.
  SourceSearch search = experiment.settings.search();
  search.on_open = [&, enter = search.on_open](const OpenedSource& opened) {
    enter(opened);
    if (!opened.wanted_at || is_in_library(opened.source)) return;
    const fs::path beside = names[opened.wanted_at.file->name].parent_path();
    const fs::path name = (beside / opened.asked_as).lexically_normal();
    if (names.emplace(opened.source->name, name).second) sources[name] = opened.source->text;
  };
  compile_experiment(experiment, search);
}

/// A skeleton need not compile. It may then have stopped short of some of its sources, so all that
/// lie beside the experiment are taken for its own.
void collect_skeleton(const Error& problem, Exercise& exercise) {
  const Diagnostic& first = problem.diagnostics().front();
  const Source& experiment_file = exercise.experiment.layout_span.file;
  if (!first.span || first.span.file == experiment_file) throw problem;

  const fs::path home = fs::path(experiment_file->name).parent_path();
  for (const std::string& name : file_names_in(home)) {
    if (!is_program_source(name) || is_solution(name)) continue;
    exercise.sources.emplace(name, read_source(home / name)->text);
  }
  exercise.warnings.push_back(
      warning(Code{"exercise-incomplete"}, first.span,
              "the exercise does not compile as it is, so a submission may use any source beside "
              "the experiment but `solution.w` and `solution.paint`")
          .with_note(first.message));
}

std::vector<std::string> files_to_change(const Texts& sources,
                                         const std::vector<std::string>& chosen) {
  std::vector<std::string> names;
  std::ranges::copy(std::views::keys(sources), std::back_inserter(names));
  if (names.empty()) {
    fail(Code{"bad-option"}, {},
         "this experiment has no kernel or layout of its own for a student to change");
  }
  for (const std::string& name : chosen) {
    if (sources.contains(name)) continue;
    fail_value("--file", name,
               fmt::format("one of the exercise's sources ({})", fmt::join(names, ", ")));
  }
  if (!chosen.empty()) return chosen;
  for (const std::string name : {"exercise.w", "exercise.paint"}) {
    if (sources.contains(name)) return {name};
  }
  return names;
}

}  // namespace

bool is_in_library(const Source& source) {
  return is_bundled(source) &&
         !source->name.starts_with(fmt::format("{}examples/", bundled_prefix));
}

Exercise open_exercise(Experiment experiment, const std::vector<std::string>& to_change) {
  if (experiment.expectations.empty() && !experiment.expected_status) {
    fail(Code{"exercise-unchecked"}, {},
         "there is nothing to grade by: give a `.toml` experiment with an `[expect]` table");
  }
  DataReader reader{*experiment.settings.context.files};
  for (const auto& [file, target] : data_files(experiment)) reader.load(file, ElementType::u8);
  experiment.outputs.clear();
  std::optional<Cycle>& limit = experiment.settings.run.max_cycles;
  limit = limit.value_or(default_grading_cycles);

  Exercise exercise{.experiment = std::move(experiment)};
  exercise.warnings = exercise.experiment.warnings;
  try {
    collect_sources(exercise.experiment, exercise.sources);
  } catch (const Error& problem) {
    if (problem.diagnostics().front().code == "source-not-found") throw;
    collect_skeleton(problem, exercise);
  }
  exercise.to_change = files_to_change(exercise.sources, to_change);
  return exercise;
}

}  // namespace weft::commands
