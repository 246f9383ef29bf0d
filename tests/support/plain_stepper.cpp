#include "support/plain_stepper.hpp"

#include <fmt/core.h>

#include <utility>

#include "engine/outcome.hpp"
#include "fabric/observe/inspect.hpp"
#include "fabric/router/router.hpp"
#include "support/thread_ranks.hpp"

namespace weft::test {
namespace {

/// Returns whether anything could still move before the step.
bool step_every_tile(fabric::Fabric& fabric, fabric::Journal& journal, fabric::Tick now) {
  bool moving = false;
  // From the top right: the opposite of the engine's order, which must not matter.
  for (int y = fabric.rows().end - 1; y >= 0; --y) {
    for (int x = fabric.width() - 1; x >= 0; --x) {
      fabric::Tile* tile = fabric.tile({x, y});
      if (tile == nullptr) continue;
      moving = moving || fabric::can_move(*tile, {x, y});
      const fabric::Moment moment{&fabric.world(), &journal, now, now, now + 1, {x, y}};
      fabric::step_router(*tile, moment);
      if (tile->plan->code != nullptr) fabric::step_core(*tile, moment);
    }
  }
  for (int cable = 0; auto& sent : fabric.world().cable_starts) {
    fabric.land(cable++, std::exchange(sent, {}));
  }
  return moving;
}

std::vector<Word> all_memory(const Image& image, const engine::Outcome& outcome) {
  std::vector<engine::Slice> slices;
  for (int y = 0; y < image.kind_of.height; ++y) {
    for (int x = 0; x < image.kind_of.width; ++x) {
      const Kernel* kernel = image.kernel_at({x, y});
      if (kernel != nullptr) slices.push_back({{x, y}, 0, static_cast<int>(kernel->memory.size())});
    }
  }
  return outcome.memories->read(slices);
}

}  // namespace

engine::Outcome run_plain(const Image& image, Setup setup, Cycle max_cycles) {
  setup.fast_paths = false;
  const auto part = std::make_shared<engine::Part>(image, setup, engine::lone_rank());
  if (!part->fabric.allocate()) throw std::bad_alloc();
  for (int y = 0; y < image.kind_of.height; ++y) part->fabric.load_row(y);

  fabric::Journal journal = part->fabric.blank_journal();
  for (fabric::Tick now = 0; now < max_cycles; ++now) {
    if (journal.fault && now > journal.fault->cycle) break;
    // A wavelet that is on its way may yet collide with another, even if neither can go on.
    const bool in_flight = now <= journal.moved_until + image.machine.fabric.hop_cycles +
                                      setup.cable_cycles.value_or(0);
    if (!step_every_tile(part->fabric, journal, now) && !in_flight) break;
  }
  return engine::read_outcome(part, journal, max_cycles, false);
}

std::string differences(const Image& image, const engine::Outcome& a, const engine::Outcome& b) {
  std::string found;
  const auto compare = [&](const char* what, const auto& first, const auto& second) {
    if (first != second) found += fmt::format("{} differ; ", what);
  };
  if (a.cycles != b.cycles) found += fmt::format("{} cycles against {}; ", a.cycles, b.cycles);
  compare("endings", a.ending, b.ending);
  compare("hops", a.wavelet_hops, b.wavelet_hops);
  compare("counts", a.counts, b.counts);
  compare("phases", a.phases, b.phases);
  compare("faults", a.fault, b.fault);
  compare("excused faults", a.excused, b.excused);
  compare("cables", a.left_on_cables, b.left_on_cables);
  compare("snapshots", a.snapshot, b.snapshot);
  compare("usages", a.usage, b.usage);
  compare("losses", a.losses, b.losses);
  compare("prints", a.prints, b.prints);
  compare("output streams", a.outputs, b.outputs);
  compare("input streams", a.inputs_unsent, b.inputs_unsent);
  compare("memories", all_memory(image, a), all_memory(image, b));
  return found;
}

std::string differences_from_plain(const Image& image, const Setup& setup, Cycle max_cycles) {
  const engine::Outcome plain = run_plain(image, setup, max_cycles);
  for (const int threads : {1, 2, 5}) {
    engine::Options options{.threads = threads, .max_cycles = max_cycles, .grain = 0};
    if (threads == 2) options.epoch_ticks = 100;
    options.trial.eager = threads > 1;
    const std::string found = differences(image, plain, engine::run(image, setup, options));
    if (!found.empty()) return fmt::format("on {} threads: {}", threads, found);
  }
  for (const int count : {2, 3}) {
    if (count > image.kind_of.height + (image.kind_of.width > 1))
      break;  // One idle rank is enough.
    std::vector<std::string> found(count);
    on_ranks(count, [&](engine::Ranks& ranks) {
      const engine::Options options{.threads = 4 - count,
                                    .max_cycles = max_cycles,
                                    .ranks = &ranks,
                                    .grain = 0,
                                    .epoch_ticks = 300};
      found[ranks.rank()] = differences(image, engine::run(image, setup, options), plain);
    });
    for (const std::string& text : found) {
      if (!text.empty()) return fmt::format("on {} ranks: {}", count, text);
    }
  }
  return "";
}

}  // namespace weft::test
