// The parts of the explanation of a run that went wrong.
#pragma once

#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

/// The report on a deadlock: the cause first, and all of it on one screen.
Diagnostic explain_hang(const Image& image, const Setup& setup, const engine::Outcome& outcome);

/// What a host waits for.
struct Awaited {
  std::vector<Coord> commands;  ///< The PEs that do not take its next one.
  std::vector<Coord> streams;   ///< The PEs that have not sent it all that it wants,
  Color color{};                ///< on this color.
};

struct Rest {
  Span span;
  std::vector<Note> notes;
  /// False if the notes do not explain the wait: the launched function has returned, and no task
  /// would have freed the host.
  bool has_cause = false;
};

/// Why the PEs that a host waits for have nothing more to do, though they may all be at rest.
Rest explain_rest(const Image& image, const Setup& setup, const engine::Outcome& outcome,
                  const Awaited& awaited);

/// Where the causes of a deadlock lie, in the order of its report: each dead end, and each circle.
/// The PEs that only wait for those are left out.
std::vector<Rect> places_of_causes(const Image& image, const Setup& setup,
                                   const engine::Outcome& outcome, const Awaited& awaited = {});

/// A line for each of the largest groups of PEs that do one thing at one source line, at most
/// `most` in all. Groups that are stuck or busy come before those that rest or have ended.
std::vector<Note> standing(const Image& image, const Snapshot& snapshot, std::size_t most);

/// A warning for each color and each thing that befell its wavelets. Those that merely wait in a
/// queue count only if the run finished.
std::vector<Diagnostic> stray_wavelets(const Image& image, const Setup& setup,
                                       const engine::Outcome& outcome);

}  // namespace weft::analysis
