// The roofline model (Williams, Waterman and Patterson): a loop runs no faster than the processor
// computes, nor than memory delivers. It leaves out latency, and the caches above the last.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/solver.hpp"

namespace weft::host {

/// What this many threads achieve together.
struct Roofs {
  int threads = 1;
  double peak_flops = 0;  ///< A second, in fused multiply-adds that count as two.
  /// Bytes a second in the triad a = b + s * c, counting the read that precedes each write.
  double cache_bandwidth = 0;
  double memory_bandwidth = 0;
  double cache_bytes = 0;  ///< The largest working set that gets the cache's bandwidth.
};

/// For 1 to max_threads threads. Takes the best of the trials that fit in about `seconds` for each
/// of the three figures.
Roofs measure_roofs(int threads, Precision precision, double seconds);

struct SweepCost {
  double flops = 0;      ///< The residual's included; a blocked tile's fringe is not.
  double intensity = 0;  ///< Flops for each byte to or from the level that holds the fields.
  double working_set_bytes = 0;
};

SweepCost sweep_cost(const Problem& problem);

enum class Bound : std::uint8_t { compute, cache, memory };
std::string_view to_string(Bound bound);

struct Prediction {
  double sweeps_per_second = 0;
  Bound bound = Bound::memory;
};

/// min(peak, bandwidth * intensity) / flops, with the bandwidth chosen by the working set.
Prediction predict(const Roofs& roofs, const SweepCost& cost);

inline constexpr double max_measuring_seconds = 60;

struct RooflineRequest {
  std::vector<Size> sizes{{512, 512}, {2048, 2048}, {8192, 8192}};
  std::vector<Method> methods{Method::jacobi};
  Precision precision = Precision::f64;
  std::vector<int> threads;  ///< By default 1, 2, 4 and so on, and the number of cores.
  double seconds = 0.3;      ///< Roughly, for each measurement.
  const std::atomic<bool>* interrupt = nullptr;  ///< Set it to get only what is measured so far.
};

/// One solver, run beside its prediction.
struct RooflinePoint {
  Size size;
  Method method = Method::jacobi;
  bool plain = false;
  int threads = 1;  ///< Those of its roofs; a small field may have used fewer.
  SweepCost cost;
  Prediction predicted;
  double sweeps_per_second = 0;

  double flops_per_second() const { return sweeps_per_second * cost.flops; }
  double updates_per_second() const {
    return sweeps_per_second * static_cast<double>(size.cells());
  }
};

/// Where a roofline was measured.
struct Computer {
  std::string processor;
  std::string vectors;  ///< The instruction set.
  int cores = 1;
  std::int64_t l2_bytes = 0;
  std::int64_t last_level_bytes = 0;
  std::int64_t memory_bytes = 0;
};

struct Roofline {
  Computer computer;
  Precision precision = Precision::f64;
  std::vector<Roofs> roofs;           ///< One for each thread count.
  std::vector<RooflinePoint> points;  ///< By threads, size and method; plain, then blocked.
  bool interrupted = false;
};

/// Throws an Error, before measuring anything, if one of the problems would be refused.
Roofline measure_roofline(const RooflineRequest& request);

}  // namespace weft::host
