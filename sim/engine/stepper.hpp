// A loaded fabric, with all that steps and watches it.
#pragma once

#include <memory>
#include <optional>

#include "engine/engine.hpp"
#include "engine/scheduler.hpp"
#include "fabric/observe/probe.hpp"

namespace weft::engine {

struct Stepper {
  enum class Step : std::uint8_t { taken, none_left, interrupted };

  /// Throws Error if the fabric would not fit in the host's memory.
  Stepper(const Image& image, const Setup& setup, Ranks& ranks, const Options& wanted);

  /// Steps one window, if something is booked before the limit. A fault brings the limit forward.
  Step step(Cycle limit);
  /// Steps until nothing is booked before the limit. Returns false if it was interrupted first.
  bool advance(Cycle limit);
  /// Makes a later cycle the present. Nothing may be booked before it.
  void move_to(Cycle cycle);

  /// How far a core may work ahead of its router: far enough to make a visit worthwhile, and near
  /// enough for all the tiles together to answer Ctrl-C within a second or two.
  Tick run_ahead() const;
  bool is_told_to_stop() const { return options.stop != nullptr && *options.stop; }

  const Options& options;
  Workers workers;
  std::shared_ptr<Part> part;
  Scheduler scheduler{*part, workers, options.grain};
  std::optional<fabric::Probe> probe;
  Tick now = 0;  ///< The first tick that has not been stepped.
  bool is_interruptible = true;
};

}  // namespace weft::engine
