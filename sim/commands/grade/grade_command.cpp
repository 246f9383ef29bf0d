// weft grade
#include <fmt/core.h>

#include <algorithm>

#include "commands/grade/grade.hpp"
#include "commands/shared/options.hpp"

namespace weft::commands {
namespace {

Answer grade_folders(const Arguments& arguments, const Context& context) {
  const std::vector<std::string> folders = arguments.all("FOLDER");
  if (folders.empty()) fail(Code{"bad-option"}, {}, "`weft grade` needs a FOLDER to grade");
  Experiment experiment = open_experiment(arguments.text("EXPERIMENT").value_or(""), context);
  read_settings(arguments, context, experiment.settings);
  const Exercise exercise = open_exercise(std::move(experiment), arguments.all("--file"));

  std::vector<Grade> grades;
  for (const std::string& folder : folders) {
    context.progress(
        [&] { return fmt::format("submission {} of {}", grades.size() + 1, folders.size()); });
    Grade grade = grade_submission(exercise, folder);
    if (context.stop != nullptr && *context.stop) {
      Answer answer{ExitCode::interrupted, grade_report(exercise, grades)};
      answer.report.json["status"] = to_string(Status::interrupted);
      return answer;
    }
    grades.push_back(std::move(grade));
  }

  const bool all_passed = std::ranges::all_of(grades, &Grade::passed);
  Answer answer{.exit_code = all_passed ? ExitCode::finished : ExitCode::differs,
                .report = grade_report(exercise, grades),
                .files_are_sound = true};
  if (const auto file = arguments.text("--csv"))
    answer.files.push_back({*file, grades_csv(grades)});
  return answer;
}

}  // namespace

Command grade_command() {
  const Options own{
      {"EXPERIMENT", "", "A .toml experiment, or a bundled example's name", FileUse::input},
      repeated({"FOLDER", "", "A folder for each submission"}),
      repeated({"--file", "NAME",
                "A source that students change (exercise.w, or else exercise.paint, or else any)"}),
      {"--csv", "FILE", "Write a row for each submission", FileUse::output},
  };
  Options running = run_options();
  std::erase_if(running, [](const Option& option) { return option.name == "--counts"; });
  return {.name = "grade",
          .summary = "Run each folder's files in place of an exercise's, and say which pass",
          .example = "weft grade lessons/06-chain/exercise handed-in/* --csv grades.csv",
          .options = join({own, compile_options(), running}),
          .run = grade_folders};
}

}  // namespace weft::commands
