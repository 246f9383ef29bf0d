// What a PE has spent its cycles on so far.
//
// A look at the fabric every thousand cycles may miss each pass of a phase that takes a hundred.
// But a PE counts its cycles as it goes, so the difference between two looks is all that happened
// between them. The timeline is drawn from those differences.
#pragma once

#include <span>
#include <vector>

#include "fabric/observe/inspect.hpp"
#include "viewer/replay/pe_state.hpp"

namespace weft::replay {

/// Functions are expanded in place, so a phase is the code from its beginning to its last end.
struct PhaseCode {
  int phase = 0;  ///< Indexes Kernel::phases.
  std::int32_t begin = 0;
  std::int32_t end = 0;
  bool spawns = false;  ///< Then a thread may still be in its code when the phase is over.

  bool holds(std::int32_t pc) const { return pc > begin && pc <= end; }
};

/// The outer come first.
std::vector<PhaseCode> phase_code_of(const Kernel& kernel);

class PhaseTally {
 public:
  /// The image must outlive it.
  explicit PhaseTally(const Image& image);

  /// Adds the cycles that a PE has spent in each phase, with those of the passes under way. `sums`
  /// is in the order of fabric::empty_phases(), and may end early.
  void add(const fabric::Fabric& fabric, Coord pe, const PeState& state, Cycle cycle,
           std::span<Cycle> sums) const;
  /// Adds 1 for each phase that a kernel has. `counts` is like `sums`.
  void count(const Kernel& kernel, std::span<std::int64_t> counts) const;

 private:
  fabric::PhaseNumbers numbers_;
  std::vector<std::vector<PhaseCode>> code_;  ///< By kernel.
};

/// Of a PE that is in this state after so many cycles.
Usage usage_so_far(const fabric::Fabric& fabric, Coord pe, const PeState& state, Cycle cycle);

}  // namespace weft::replay
