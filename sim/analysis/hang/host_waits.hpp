// The host's end of a run: what it waits for, and what it left unfinished.
#pragma once

#include <vector>

#include "analysis/hang/hang.hpp"
#include "base/diagnostic.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

/// Nothing unless the run has a host, and that is stuck.
Awaited awaited_by_host(const Setup& setup, const engine::Outcome& outcome);

/// The report on a run whose host waits for a call that will never be done.
Diagnostic explain_stuck_host(const Image& image, const Setup& setup,
                              const engine::Outcome& outcome);

/// For a run that its host has stopped: a warning of each launch that has not given the host its
/// turn back, and of tasks that wait for ever, with the cause.
std::vector<Diagnostic> explain_unfinished(const Image& image, const Setup& setup,
                                           const engine::Outcome& outcome);

}  // namespace weft::analysis
