// Runs an Image to its end.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/forward/skipping.hpp"
#include "engine/host/host_end.hpp"
#include "engine/ranks/ranks.hpp"
#include "fabric/observe/counts.hpp"
#include "fabric/observe/snapshot.hpp"
#include "fabric/setup.hpp"
#include "image/image.hpp"

namespace weft::engine {

enum class Ending : std::uint8_t { finished, deadlock, fault, cycle_limit, interrupted };

/// A 32-bit variable of one PE, which is read for each call of Options::progress.
struct Gauge {
  Coord pe;
  std::int32_t address = 0;
  Bits value = 0;  ///< It is left alone on a rank that does not hold the PE.
};

struct Options {
  int threads = 0;  ///< 0 takes every core.
  Cycle max_cycles = std::numeric_limits<Cycle>::max();
  const std::atomic<bool>* stop = nullptr;  ///< Interrupts the run once it is true.
  std::function<void(Cycle)> progress;      ///< Called often, on the calling thread.
  Ranks* ranks = &lone_rank();              ///< Each gets the whole outcome.
  /// Called before the fabric is allocated. It may wait for other runs to end.
  std::function<void(std::uint64_t bytes)> claim_memory;
  bool every_cycle = false;  ///< No fast-forwarding. It changes only the speed.
  forward::Trial trial;
  Gauge* gauge = nullptr;

  // These two change only the speed. Tests shrink them to reach, with small programs, what
  // otherwise only large ones do.
  std::int64_t grain = 24;             ///< The fewest tile steps worth sharing between threads.
  std::int32_t epoch_ticks = 1 << 27;  ///< Cycles after which the fabric's stamps are renewed.
};

/// Words of one PE's memory or, at negative addresses, of its registers.
struct Slice {
  Coord pe;
  std::int32_t address = 0;
  std::int32_t words = 0;
};

/// The PEs' memories after a run.
class Memories {
 public:
  virtual ~Memories() = default;
  /// The slices, one after another. Every rank of the run must ask for the same ones.
  virtual std::vector<Word> read(std::span<const Slice> slices) const = 0;
};

struct Outcome {
  Ending ending = Ending::finished;
  Cycle cycles = 0;
  std::int64_t wavelet_hops = 0;  ///< Over links, not ramps.
  fabric::RunCounts counts;
  double seconds = 0;  ///< Of stepping alone.
  Skipping skipping;
  std::vector<PhaseTimes> phases;  ///< In the order of the kernels' own lists.
  std::optional<Fault> fault;
  /// Faults that did not stop the run: the first of each kind at each instruction, in order.
  std::vector<Fault> excused;
  Snapshot snapshot;
  Grid<Usage> usage;
  std::vector<Loss> losses;   ///< Sorted.
  std::vector<Print> prints;  ///< By cycle, then PE.
  std::int64_t prints_left_out = 0;
  /// For each of Setup::outputs, and then of the kernels' own fabric::HostStreams.
  std::vector<std::vector<std::uint32_t>> outputs;
  std::vector<std::int64_t> inputs_unsent;   ///< Words, for each of Setup::inputs.
  std::vector<std::int64_t> left_on_cables;  ///< Wavelets, for each of Setup::cables.
  std::shared_ptr<const Memories> memories;
  std::optional<HostEnd> host;  ///< If the setup has one.
};

/// Throws Error if the fabric would not fit in the host's memory. The image must outlive the
/// outcome's memories.
Outcome run(const Image& image, const Setup& setup, const Options& options = {});

/// Other tiles have run past a fault. If the outcome has one, a second run that stops there gives
/// the state of its cycle. run() has done this already.
Outcome stopped_at_fault(Outcome outcome, const Image& image, const Setup& setup,
                         const Options& options);

}  // namespace weft::engine
