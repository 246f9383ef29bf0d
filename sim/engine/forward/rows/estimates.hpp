// Whether following like rows will pay. It goes by counts of events, and not by the host's clock,
// so a run is always treated in the same way.
#pragma once

#include <vector>

#include "fabric/journal.hpp"
#include "image/image.hpp"

namespace weft::engine::forward {

/// What some tiles have done, in the terms that set its cost.
struct Work {
  double moves = 0;           ///< Of wavelets, in routers.
  double turns = 0;           ///< Scalar instructions, and elements that use a channel.
  double block_elements = 0;  ///< Those of other vector instructions, which are very cheap to step.

  void add(const Work& other, double times = 1);

  // Rough nanoseconds of the host. Only their ratios matter.
  double to_step() const { return 40 * moves + 8 * turns + 0.3 * block_elements; }
  double to_record() const { return 50 * moves + 50 * turns + 0.3 * block_elements; }
  double to_splice() const { return 150 * (turns + block_elements); }
  double to_play(std::size_t lanes) const {
    return (2 + 20.0 / static_cast<double>(lanes)) * (turns + block_elements);
  }
};

/// The work of a run so far.
struct Estimate {
  Work all;           ///< If every tile had been stepped.
  Work recorded;      ///< Of the trunk and the stand-ins.
  double cycles = 0;  ///< That those were stepped through, each counted for itself.
  double follower_cycles = 0;

  /// A rehearsal may take a quarter of what stepping would have, and a millisecond.
  bool is_worth_rehearsing() const {
    return recorded.to_record() + 200 * cycles + 15 * follower_cycles <= all.to_step() / 4 + 1e6;
  }
  bool is_worth_performing(std::size_t lanes) const {
    return recorded.to_splice() + all.to_play(lanes) <= all.to_step() / 2;
  }
};

class WorkMeter {
 public:
  explicit WorkMeter(const Image& image);
  Work read(const fabric::Journal& journal) const;

 private:
  std::vector<double Work::*>
      kinds_;  ///< Of each of Journal::runs; null for one that adds nothing.
};

}  // namespace weft::engine::forward
