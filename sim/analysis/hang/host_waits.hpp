// The host's end of a run: what it waits for, and what it left unfinished.
#pragma once

#include <vector>

#include "analysis/hang/hang.hpp"
#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

/// The PEs on which one launched function has not given the host its turn back.
struct OpenLaunch {
  const Export* function = nullptr;
  std::vector<Coord> pes;
};

std::vector<OpenLaunch> open_launches(const Image& image, const engine::Outcome& outcome);

/// Nothing unless the run has a host, and that is stuck.
Awaited awaited_by_host(const Setup& setup, const engine::Outcome& outcome);

/// The report on a run whose host waits for a call that will never be done.
Diagnostic explain_stuck_host(const Image& image, const Setup& setup,
                              const engine::Outcome& outcome);

}  // namespace weft::analysis
