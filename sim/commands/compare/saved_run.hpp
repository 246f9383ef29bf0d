// The JSON report of an earlier run, read back as far as comparing it takes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.hpp"

namespace weft::commands {

inline constexpr std::size_t max_report_bytes = std::size_t{1} << 28;

struct SavedRun {
  struct Phase {
    std::string name;
    std::int64_t passes = 0;
    Cycle total = 0;  ///< On the PE where it is most.
  };
  struct Line {
    std::string file;
    std::int64_t line = 0;
    std::string text;
    Cycle running = 0;
    Cycle waiting = 0;  ///< Other than at rest.
  };

  std::string name;     ///< Of the file.
  std::string version;  ///< Of the Weft that wrote it.
  std::string status;
  std::string machine;  ///< With its tunings.
  std::int64_t pes = 0;
  Cycle cycles = 0;
  std::int64_t wavelet_hops = 0;
  std::vector<Phase> phases;
  std::optional<std::vector<Line>> lines;  ///< If it was profiled.
};

/// Throws Error unless the file is the report of a run on the fabric.
SavedRun read_saved_run(const std::filesystem::path& path);

}  // namespace weft::commands
