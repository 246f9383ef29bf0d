// What of a run goes into its trace.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.hpp"
#include "base/ids.hpp"

namespace weft::analysis {

/// About 60 MB of JSON.
inline constexpr std::int64_t default_trace_events = 500'000;

struct TraceFilter {
  std::optional<Rect> pes;
  std::vector<std::string> colors;  ///< Of the wavelets to follow; all, if there are none.
  Cycle first = 0;
  Cycle end = std::numeric_limits<Cycle>::max();    ///< The cycle after the last.
  std::int64_t most_events = default_trace_events;  ///< The trace ends before it would have more.
};

}  // namespace weft::analysis
