// Runs one submission.
#include "commands/grade/grade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "base/text/unicode.hpp"
#include "commands/shared/options.hpp"

namespace weft::commands {
namespace {

/// A message may quote the student's text, of any length.
constexpr std::size_t longest_error_bytes = 240;

/// "exercise.w:7: deadlock: nothing can move after cycle 20". A place in the experiment is left
/// out, since it says nothing of the submission.
std::string first_error_line(const std::vector<Diagnostic>& diagnostics, const Exercise& exercise) {
  const auto first = std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity);
  if (first == diagnostics.end()) return "";
  const bool placed = first->span && first->span.file != exercise.experiment.layout_span.file;
  std::string line = fmt::format("{}{}: {}", placed ? file_and_line(first->span) + ": " : "",
                                 first->code, first->message);
  if (line.size() > longest_error_bytes) line = line.substr(0, longest_error_bytes) + "…";
  return printable_line(line);
}

}  // namespace

Grade grade_submission(const Exercise& exercise, const std::string& folder) {
  Grade grade{.submission = folder};
  std::vector<Diagnostic> diagnostics;
  try {
    const ExperimentResult result =
        run_experiment(exercise.experiment, search_of_submission(exercise, folder));
    const ExitCode code = exit_code_of(result);
    grade.passed = code == ExitCode::finished;
    grade.status = code == ExitCode::differs ? "differs" : to_string(result.run.status);
    grade.cycles = result.run.cycles;
    diagnostics = result.run.diagnostics;
  } catch (const Error& problem) {
    diagnostics = problem.diagnostics();
  } catch (const std::bad_alloc&) {
    diagnostics = {out_of_memory()};
  }
  if (!grade.passed) grade.first_error = first_error_line(diagnostics, exercise);
  return grade;
}

}  // namespace weft::commands
