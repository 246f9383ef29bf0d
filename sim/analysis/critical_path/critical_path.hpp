// The chain of causes that leads from a run's first cycle to its last, as users read it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/source_lines.hpp"

namespace weft::analysis {

enum class StepKind : std::uint8_t {
  code,       ///< Turns on one PE's pipeline, with no gap between them.
  ramp,       ///< A wavelet goes between a core and its router.
  hop,        ///< A wavelet crosses links in one direction.
  stream,     ///< A word comes in from the host.
  room,       ///< A slot has been freed, which shows to its producer a cycle later.
  queue,      ///< A wavelet waits for the one ahead of it to leave their buffer.
  port,       ///< A wavelet waits for another to go through the port that it needs.
  turning,    ///< A wavelet waits for a switch to turn.
  cable,      ///< A wavelet crosses a cable.
  notice,     ///< Word of a teardown goes from a router to its core.
  rewrite,    ///< A core writes a route or a queue's color, for which a wavelet has waited.
  packet,     ///< A packet waits for the end of another, which has the output that it needs.
  host,       ///< The host copies, or has yet to make its next call.
  last_move,  ///< The run's last cycle, in which a router moves a wavelet.
  repeat,
};
inline constexpr int step_kind_count = 15;

/// What some instructions do, as bits.
enum Actions : std::uint8_t { receives = 1, computes = 2, sends = 4 };

/// What makes two steps alike. They may be on different PEs, and take different times.
struct StepKey {
  StepKind kind = StepKind::code;
  Port port = Port::core;  ///< The direction of a hop, or the port that is waited for.
  Color color{};           ///< Of a wavelet that waits.
  std::uint8_t actions = 0;
  LineId first_line = 0;  ///< Code, or a rewrite, lies in one file, between these two.
  LineId last_line = 0;

  friend auto operator<=>(const StepKey&, const StepKey&) = default;
};

struct PathStep {
  StepKey key;
  Coord pe;                ///< Where it starts, the first time.
  Cycle cycles = 0;        ///< In all, over the repeats that it lies in.
  std::int64_t times = 1;  ///< Of a repeat.
  std::vector<PathStep> body;
};

/// Replaces steps that follow each other in the same pattern by a repeat, within repeats too.
std::vector<PathStep> fold(std::vector<PathStep> steps);

struct CriticalPath {
  bool computed = false;  ///< False if there were too many steps to keep.
  std::size_t most_steps = 0;
  std::vector<PathStep> steps;  ///< Folded.
  std::vector<Cycle> by_line;   ///< The cycles of the code steps, for each of `lines`.
  /// Where it runs, which folding hides: the cycles of code on each core, and of hops on each link.
  std::map<std::pair<Coord, Port>, Cycle> by_place;

  // What the steps refer to.
  std::vector<SourceLine> lines;
  std::vector<std::string> color_names;
  int hop_cycles = 1;
  bool by_compass = false;

  Cycle cycles() const;
};

}  // namespace weft::analysis
