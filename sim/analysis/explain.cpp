#include "analysis/explain.hpp"

#include <algorithm>

#include "analysis/faults.hpp"
#include "analysis/hang/hang.hpp"
#include "analysis/hang/host_waits.hpp"

namespace weft::analysis {
namespace {

constexpr std::size_t most_standing_lines = 12;

Diagnostic explain_stop(const Image& image, const engine::Outcome& outcome) {
  Diagnostic stop = outcome.fault ? explain_fault(image, *outcome.fault)
                    : outcome.ending == engine::Ending::cycle_limit
                        ? error(Code{"cycle-limit"}, {}, "still running at the limit of {} cycles",
                                outcome.cycles)
                        : error(Code{"interrupted"}, {}, "interrupted at cycle {}", outcome.cycles);
  for (Note& line : standing(image, outcome.snapshot, most_standing_lines)) {
    stop.notes.push_back(std::move(line));
  }
  return stop;
}

}  // namespace

std::vector<Diagnostic> explain(const Image& image, const Setup& setup,
                                const engine::Outcome& outcome) {
  std::vector<Diagnostic> diagnostics;
  if (outcome.ending != engine::Ending::finished) {
    diagnostics.push_back(outcome.ending != engine::Ending::deadlock ? explain_stop(image, outcome)
                          : outcome.host ? explain_stuck_host(image, setup, outcome)
                                         : explain_hang(image, setup, outcome));
  }
  std::ranges::move(explain_excused(image, outcome.excused), std::back_inserter(diagnostics));
  std::ranges::move(stray_wavelets(image, setup, outcome), std::back_inserter(diagnostics));
  return diagnostics;
}

std::vector<Rect> pes_at_fault(const Image& image, const Setup& setup,
                               const engine::Outcome& outcome) {
  if (outcome.fault) return {{outcome.fault->pe.x, outcome.fault->pe.y, 1, 1}};
  if (outcome.ending != engine::Ending::deadlock) return {};
  std::vector<Rect> causes =
      places_of_causes(image, setup, outcome.snapshot, awaited_by_host(setup, outcome));
  if (!causes.empty() || !outcome.host || !outcome.host->stuck) return causes;
  const engine::StuckCall& stuck = *outcome.host->stuck;
  return to_rectangles(stuck.untaken.empty() ? stuck.short_of_words : stuck.untaken);
}

}  // namespace weft::analysis
