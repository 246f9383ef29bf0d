// Grading: one experiment, run once for each folder that students have handed in.
//
// A submission is compiled with the disk shut off. It sees the exercise's own sources, with the
// files to change replaced by its own; any other sources that it brought; and the bundled kernels
// and layouts. So it can neither reach a solution nor replace what checks it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/run/experiment.hpp"

namespace weft::commands {

/// Sources, each by the name with which the program reaches it from the experiment's folder.
using Texts = std::map<std::string, std::string>;

struct Exercise {
  Experiment experiment;
  Texts sources;                       ///< As handed out, less those of the library.
  std::vector<std::string> to_change;  ///< Never empty.
  std::vector<Diagnostic> warnings;
};

/// `to_change` may be empty, for the rule in docs/teaching.md. Throws Error if the fault is the
/// experiment's, so that no student is blamed for it.
Exercise open_exercise(Experiment experiment, const std::vector<std::string>& to_change);

/// Whether it is a bundled kernel or layout, which any program may use.
bool is_in_library(const Source& source);

/// Finds what the submission in `folder` may use, and no more. Throws Error if the folder has none
/// of the files to change, or if one of them cannot be read.
SourceSearch search_of_submission(const Exercise& exercise, const std::filesystem::path& folder);

struct Grade {
  std::string submission;  ///< Its folder, as the user spelled it.
  bool passed = false;
  std::string status = "invalid";  ///< As in a report, or "differs".
  std::optional<Cycle> cycles;     ///< None if it did not run.
  std::string first_error;         ///< One line; empty if it passed.
};

/// Whatever is wrong with the submission goes into its grade.
Grade grade_submission(const Exercise& exercise, const std::string& folder);

Report grade_report(const Exercise& exercise, const std::vector<Grade>& grades);
std::string grades_csv(const std::vector<Grade>& grades);

}  // namespace weft::commands
