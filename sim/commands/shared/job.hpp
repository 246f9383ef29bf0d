// The part that every job on the fabric shares: how to compile, how to run, and the run itself.
#pragma once

#include <optional>

#include "analysis/timeline/trace_filter.hpp"
#include "commands/context.hpp"
#include "commands/shared/summary.hpp"
#include "engine/engine.hpp"
#include "fabric/setup.hpp"
#include "sources/sources.hpp"
#include "weft/weft.hpp"

namespace weft::commands {

/// What is to be found out about a run, besides its result.
struct Watch {
  bool profile = false;  ///< With the critical path.
  std::optional<analysis::TraceFilter> trace;
  bool last_state = false;
  bool recording = false;
  std::optional<Coord> centre;  ///< Of the PEs that those two show in detail.
};

/// A variable that says more of a run's progress than its cycle does.
struct Milestone {
  engine::Gauge gauge;
  std::function<std::string(Bits value)> words;
};

struct Settings {
  Context context;
  CompileOptions compile;
  RunOptions run;             ///< Ctrl-C and progress come from the context.
  int shakes = 0;             ///< Reruns under other timings, with the seeds from 1 up.
  bool shows_counts = false;  ///< In the text. The JSON always has them.
  Watch watch;
  std::shared_ptr<Milestone> milestone;

  /// As the compile options say. It enters what it opens in the context's ledger and log.
  SourceSearch search() const;
  /// Runs with these settings, in this context, once its ranks prove to have one job.
  Result run_once(const Simulation& simulation, std::vector<Observer*> observers = {}) const;
  /// Whether the symbols and streams of a run that ended so are worth saving and comparing.
  bool gives_results(Status status) const {
    return status == Status::finished || (status == Status::deadlock && compile.lenient);
  }
};

struct Run {
  Result result;
  RunSummary summary;
};

/// Takes the simulation so that its inputs are freed before the caller reads any output.
Run run_job(Simulation simulation, const Settings& settings);

// Finds programs that work only by lucky timing or deep queues, by rerunning them with seeded
// delays and the shallowest queues.

/// Compares each rerun's ending, symbols and streams with the `plain` run's, until one differs.
/// Adds what it finds to the summary.
void shake(const Simulation& simulation, const Result& plain, const Settings& settings,
           RunSummary& summary);

}  // namespace weft::commands
