// What every job says about its program and its run, as plain data that outlives the fabric.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fabric/observe/counts.hpp"
#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"
#include "weft/weft.hpp"

namespace weft::analysis {
struct CriticalPath;
struct Profile;
struct Timeline;
}  // namespace weft::analysis

namespace weft::replay {
struct Replay;
}

namespace weft::commands {

struct ProgramSummary {
  std::string machine;
  std::vector<std::string> tunings;
  int clock_mhz = 0;
  EnergySpec energy;
  int width = 0;  ///< Of the fabric.
  int height = 0;
  std::int64_t pes = 0;  ///< Tiles with code.
  Budget budget;
  Budget limits;  ///< The machine's.
  std::vector<std::string> layout_prints;
};

/// Cycles, over the PEs with code.
struct Spread {
  Cycle min = 0;
  Cycle max = 0;
  Cycle total = 0;
};

/// What came of rerunning a program under other timings.
struct ShakeSummary {
  int runs = 0;
  std::optional<std::uint64_t> changed_by;  ///< The seed that changed the result.
};

struct RunSummary {
  ProgramSummary program;
  Status status = Status::finished;
  Cycle cycles = 0;
  std::int64_t wavelet_hops = 0;
  double seconds = 0;
  std::vector<Phase> phases;
  fabric::RunCounts counts;
  bool shows_counts = false;
  Spread busy;
  Spread stalled;
  Spread idle;
  std::vector<Print> prints;
  std::int64_t prints_left_out = 0;
  std::optional<ShakeSummary> shake;
  // Each is there if the settings asked for it.
  std::shared_ptr<const analysis::Profile> profile;
  std::shared_ptr<const analysis::CriticalPath> critical_path;
  std::shared_ptr<const analysis::Timeline> timeline;
  std::shared_ptr<const replay::Replay> replay;  ///< Unless making it was interrupted.
  std::vector<Diagnostic> diagnostics;
  bool differs = false;  ///< A result is not what its reference or expectation says.

  /// Records such a difference.
  void add_difference(Diagnostic difference);
};

ProgramSummary summarize(const Image& image, const CompileOptions& options);
RunSummary summarize(const Result& result, const CompileOptions& options);

}  // namespace weft::commands
