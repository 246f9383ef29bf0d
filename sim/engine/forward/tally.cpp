#include "engine/forward/tally.hpp"

#include "engine/forward/budget.hpp"

namespace weft::engine::forward {
namespace {

/// For a tile with code, the first three are the cycles that its core has accounted for.
template <class Visit>
void for_each_count(fabric::Tile* tile, const Visit& visit) {
  if (tile == nullptr) return;
  if (has_code(tile)) {
    fabric::Core& core = tile->core();
    for (Cycle* count : {&core.busy, &core.stalled, &core.idle, &core.counter}) visit(*count);
    for (fabric::PhaseClock& phase : std::span(tile->phases(), tile->kernel().phases.size())) {
      visit(phase.passes);
      visit(phase.total);
    }
  }
  for (FilterState& filter : std::span(tile->filters(), tile->plan->floor->kind->filters.size())) {
    visit(filter.kept);
    visit(filter.dropped);
  }
}

}  // namespace

Tally::Tally(fabric::Fabric& fabric, Scheduler& scheduler)
    : fabric_(fabric), scheduler_(scheduler), journal_(scheduler.journal()) {
  for (fabric::Tile* tile : fabric.tiles())
    for_each_count(tile, [&](std::int64_t count) { counts_.push_back(count); });
}

void Tally::close(Cycle period) {
  period_ = period;
  for (std::int64_t* next = counts_.data(); fabric::Tile * tile : fabric_.tiles()) {
    const std::int64_t* gains = next;
    for_each_count(tile, [&](std::int64_t count) {
      *next = count - *next;
      ++next;
    });
    // A wait is counted when it ends, so one that had begun long before would count too much.
    const Cycle accounted = has_code(tile) ? gains[0] + gains[1] + gains[2] : 0;
    if (accounted != 0 && accounted != period) throw Refusal{Obstacle::out_of_step};
  }

  fabric::Journal gained;
  gained.add_counts(scheduler_.journal(), 1);
  gained.add_counts(journal_, -1);
  journal_ = std::move(gained);
}

void Tally::repeat(std::int64_t periods) {
  // Every stamp and booking counts from the epoch, so this moves them all.
  const Cycle epoch = fabric_.world().epoch += periods * period_;
  for (auto& waiting : fabric_.world().cable_ends) {
    for (fabric::InTransit& wavelet : waiting) wavelet.arrival += periods * period_;
  }
  for (const std::int64_t* gain = counts_.data(); fabric::Tile * tile : fabric_.tiles()) {
    for_each_count(tile, [&](std::int64_t& count) { count += periods * *gain++; });
    if (!has_code(tile)) continue;
    fabric::Core& core = tile->core();
    core.free_at = core.busy + core.stalled + core.idle - epoch;
  }
  fabric::Journal skipped;
  skipped.add_counts(journal_, periods);
  scheduler_.credit(skipped);
}

}  // namespace weft::engine::forward
