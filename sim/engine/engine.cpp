#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/computer.hpp"
#include "engine/outcome.hpp"
#include "engine/scheduler.hpp"

namespace weft::engine {
namespace {

class Stopwatch {
 public:
  /// Seconds since the last lap.
  double lap() {
    const Clock::time_point start = std::exchange(start_, Clock::now());
    return std::chrono::duration<double>(start_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

std::shared_ptr<fabric::Fabric> load(const Image& image, const Setup& setup, Workers& workers) {
  auto fabric = std::make_shared<fabric::Fabric>(image, setup, Rows{0, image.kind_of.height});
  const std::uint64_t available = usable_memory();
  if (fabric->bytes() > available || !fabric->allocate()) {
    throw Error(
        error(Code{"fabric-memory"}, {},
              fmt::format("this {} × {} fabric needs {} of memory, and this computer has {}",
                          image.kind_of.width, image.kind_of.height, format_bytes(fabric->bytes()),
                          format_bytes(available)))
            .with_note("use fewer PEs or smaller arrays, or split the run over several computers "
                       "with mpirun"));
  }
  workers.run(fabric->rows().size(),
              [&](int row) { fabric->load_row(fabric->rows().begin + row); });
  return fabric;
}

/// How far a core may work ahead of its router: far enough to make a visit worthwhile, and near
/// enough for all the tiles together to answer Ctrl-C within a second or two.
Tick run_ahead(const Image& image) {
  const auto tiles = static_cast<std::int64_t>(image.kind_of.cells.size());
  return static_cast<Tick>(std::clamp<std::int64_t>((std::int64_t{1} << 27) / tiles, 1024, 65536));
}

/// Steps until nothing is booked before the limit, which a fault brings forward. Returns false if
/// it was interrupted first.
bool advance(Scheduler& scheduler, const fabric::Fabric& fabric, Cycle limit,
             const Options& options) {
  const Tick ahead = run_ahead(fabric.image());
  const Cycle& epoch = fabric.world().epoch;
  for (Tick now = scheduler.next_tick(0); now < never; now = scheduler.next_tick(now)) {
    if (const std::optional<Cycle> fault = scheduler.first_fault()) {
      limit = std::min(limit, *fault + 1);
    }
    if (epoch + now >= limit) break;
    if (options.stop != nullptr && *options.stop) return false;
    if (options.progress) options.progress(epoch + now);

    if (now > options.epoch_ticks) {
      const Tick shift = (now - 1) / Agenda::wheel_size * Agenda::wheel_size;
      scheduler.shift_epoch(shift);
      now -= shift;
    }
    const auto end = static_cast<Tick>(std::min<Cycle>(limit - epoch, now + ahead));
    now = scheduler.run_window(now, end, end);
  }
  return true;
}

Outcome run_until(const Image& image, const Setup& setup, Cycle limit, const Options& options) {
  Stopwatch stopwatch;
  Workers workers(options.threads);
  const std::shared_ptr<fabric::Fabric> fabric = load(image, setup, workers);
  Scheduler scheduler(*fabric, workers, options.grain);
  const double load_seconds = stopwatch.lap();
  const bool completed = advance(scheduler, *fabric, limit, options);
  const double seconds = stopwatch.lap();

  Outcome outcome = read_outcome(fabric, scheduler.journal(), limit, !completed);
  outcome.load_seconds = load_seconds;
  outcome.seconds = seconds;
  return outcome;
}

}  // namespace

Outcome run(const Image& image, const Setup& setup, const Options& options) {
  Outcome outcome = run_until(image, setup, options.max_cycles, options);
  if (!outcome.fault) return outcome;

  // Other tiles have run past the fault. A second run that stops there gives the state of its
  // cycle.
  const Cycle limit = std::min(outcome.fault->cycle + 1, options.max_cycles);
  const double seconds = outcome.seconds;
  outcome = {};
  outcome = run_until(image, setup, limit, options);
  outcome.seconds += seconds;
  return outcome;
}

}  // namespace weft::engine
