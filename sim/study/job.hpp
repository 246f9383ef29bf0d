// The part that every job on the fabric shares: how to compile, how to run, and the run itself.
#pragma once

#include "analysis/timeline/trace_filter.hpp"
#include "study/summary.hpp"
#include "weft/weft.hpp"

namespace weft::study {

struct Settings {
  CompileOptions compile;
  RunOptions run;
  int shakes = 0;        ///< Reruns under other timings, with the seeds from 1 up.
  bool profile = false;  ///< With the critical path.
  std::optional<analysis::TraceFilter> trace;
  /// Called after the run, while its inputs are still there to run it again.
  std::function<void(const Simulation&, const Result&)> review;
};

struct Run {
  Result result;
  RunSummary summary;
};

/// Takes the simulation so that its inputs are freed before the caller reads any output.
Run run_job(Simulation simulation, const Settings& settings);

}  // namespace weft::study
