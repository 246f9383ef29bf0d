// The cost model against the published cycle counts in examples/timing: a real program for each.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "commands/report.hpp"
#include "commands/shared/job.hpp"

namespace weft::commands {

/// An error passes if it is within either.
struct Tolerance {
  int percent = 0;
  int cycles = 0;
};

enum class Verdict : std::uint8_t { met, missed, known_miss, not_judged };

struct PublishedFigure {
  std::string name;
  std::string series;  ///< Figures of one series are ranked against each other; empty for none.
  int resolution = 0;  ///< Its order with figures within so many percent of it is only shown.
  double published = 0;
  double ours = 0;
  std::optional<Tolerance> tolerance;  ///< Without one, it is only shown.
  int known_miss_percent = 0;          ///< How far the model is known to miss it, if it is,
  std::string shortfall;               ///< and why.

  double error_percent() const { return 100 * (ours - published) / published; }
  Verdict verdict() const;
};

/// The figures of one file.
struct FigureSet {
  std::string file;
  std::string source;  ///< The credit on its first line.
  std::string origin;  ///< Whose work it is. Several files may have one.
  std::string machine;
  bool fitted = false;  ///< Its figures had a say in a constant or a rule.
  std::vector<PublishedFigure> figures;
};

/// Two figures of one series whose published counts differ.
struct Ranking {
  std::string faster;  ///< As published.
  std::string slower;
  bool agrees = false;
};

struct Validation {
  Status status = Status::finished;  ///< Otherwise that of the run which ended the validation.
  std::vector<std::string> tunings;
  std::vector<FigureSet> sets;
  std::vector<Ranking> rankings;
  std::vector<Ranking> close_rankings;  ///< Within a figure's resolution, and so not judged.
  std::vector<Diagnostic> diagnostics;
  bool passed = false;  ///< Every figure is met or a known miss, and every ranking agrees.
};

/// Each set runs on the machine that it was published for, with the settings' tunings. Throws
/// Error for bad input.
Validation validate(const Settings& settings);

/// What `weft validate` says.
Report validate_report(const Validation& validation);

/// A program did not finish, or gave a wrong answer, so its cycles mean nothing.
struct BrokenRun : std::exception {
  explicit BrokenRun(const RunSummary& run) : status(run.status), diagnostics(run.diagnostics) {}

  Status status;
  std::vector<Diagnostic> diagnostics;
};

/// Without their figures.
std::vector<FigureSet> published_sets();

/// Fills in the figures, by running their programs. Throws BrokenRun, or Error for bad input.
void measure(FigureSet& set, Settings settings);

}  // namespace weft::commands
