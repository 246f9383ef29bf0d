// The events of a run that cost energy. A run counts only how often each instruction ran, and the
// hops of each color. All else is worked out from those when it is over.
#pragma once

#include <cstdint>
#include <vector>

#include "fabric/journal.hpp"
#include "image/image.hpp"

namespace weft::fabric {

struct EventCounts {
  std::int64_t flops = 0;
  std::int64_t memory_reads = 0;  ///< Of one value, whatever its width.
  std::int64_t memory_writes = 0;
  std::int64_t ramp_wavelets = 0;  ///< That a core sent or took.
  std::int64_t link_wavelets = 0;

  EventCounts& operator+=(const EventCounts& more);
  friend bool operator==(const EventCounts&, const EventCounts&) = default;
};

struct RunCounts {
  EventCounts all;
  /// In the order of the run's phases. What routers do with a color is shared between the phases
  /// that sent on it, by how much each sent.
  std::vector<EventCounts> phases;

  friend bool operator==(const RunCounts&, const RunCounts&) = default;
};

RunCounts count_events(const Image& image, const Journal& journal);

}  // namespace weft::fabric
