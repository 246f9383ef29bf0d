// The counts that a run keeps, which every period adds the same to.
#pragma once

#include <vector>

#include "engine/scheduler.hpp"

namespace weft::engine::forward {

class Tally {
 public:
  /// At the cut where the period starts.
  Tally(fabric::Fabric& fabric, Scheduler& scheduler);

  /// At the cut where it ends. Throws a Refusal if the next would add something else.
  void close(Cycle period);
  /// Moves the counts and the clock on, as if so many more periods had been stepped.
  void repeat(std::int64_t periods);

 private:
  fabric::Fabric& fabric_;
  Scheduler& scheduler_;
  Cycle period_ = 0;
  // As they were, and once it is closed, what they gained.
  std::vector<std::int64_t> counts_;
  fabric::Journal journal_;
};

}  // namespace weft::engine::forward
