// Measures the roofs. Highway compiles this file once for each instruction set.
#include <algorithm>
#include <array>
#include <atomic>

#include "base/computer.hpp"
#include "base/stopwatch.hpp"
#include "host/field/buffer.hpp"
#include "host/field/layout.hpp"
#include "host/roofline.hpp"
#include "host/simd/targets.hpp"
#include "host/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/roofs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Returns the flops done.
template <class T>
double multiply_add() {
  constexpr int chains = 12;  // More than two pipelines hold, and fewer than the registers.
  constexpr int rounds = 1 << 20;
  const hn::ScalableTag<T> tag;
  volatile T opaque = 0.5;  // Read and written, so that the compiler cannot skip the work.
  const auto half = hn::Set(tag, T{opaque});
  std::array<hn::Vec<decltype(tag)>, chains> values;
  for (auto& value : values) value = hn::Set(tag, T{opaque});
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (auto& value : values) value = hn::MulAdd(value, half, half);
  }
  for (const auto& value : values) opaque = hn::GetLane(hn::SumOfLanes(tag, value));
  return 2.0 * chains * rounds * static_cast<double>(hn::Lanes(tag));
}

double compute(Precision precision) {
  return precision == Precision::f32 ? multiply_add<float>() : multiply_add<double>();
}

/// On three arrays of `count` that follow one another.
void triad(double* a, Index count) {
  const hn::ScalableTag<double> tag;
  const double* b = a + count;
  const double* c = b + count;
  for (Index at = 0; at < count; at += static_cast<Index>(hn::Lanes(tag))) {
    hn::Store(hn::MulAdd(hn::Set(tag, 3), hn::Load(tag, c + at), hn::Load(tag, b + at)), tag,
              a + at);
  }
}

}  // namespace
}  // namespace weft::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::host {
namespace {

HWY_EXPORT(compute);
HWY_EXPORT(triad);

/// The most work a second in any trial. In a trial each thread calls `work` with its number.
template <class Work>
double best_rate(int threads, double seconds, Work work) {
  constexpr int fewest_trials = 2;
  double best = 0;
  const Stopwatch all;
  for (int trial = 0; trial < fewest_trials || all.seconds() < seconds; ++trial) {
    const Stopwatch one;
    std::atomic<double> done = 0;
    on_each_thread(threads, [&](int thread) { done += work(thread); });
    best = std::max(best, done / one.seconds());
  }
  return best;
}

double bandwidth(int threads, double seconds, Index working_set, int passes) {
  constexpr Index arrays = 3;
  constexpr Index transfers = 4;  // Two reads, a write, and the read that precedes the write.
  // The arrays start a third of a page out of step, as the solver's do.
  const Index bytes = round_up(working_set / threads / arrays, page_bytes) + third_of_a_page;
  const Index count = bytes / Index{sizeof(double)};
  const Buffer memory(threads * arrays * bytes);
  const auto share = [&](int thread) { return memory.as<double>() + thread * arrays * count; };
  on_each_thread(threads, [&](int thread) { std::fill_n(share(thread), arrays * count, 1.0); });
  return best_rate(threads, seconds, [&](int thread) {
    for (int pass = 0; pass < passes; ++pass) HWY_DYNAMIC_DISPATCH(triad)(share(thread), count);
    return static_cast<double>(passes * transfers * bytes);
  });
}

}  // namespace

Roofs measure_roofs(int threads, Precision precision, double seconds) {
  const Processor& processor = this_processor();
  const Index cache = processor.last_level_bytes;
  const Index in_cache = std::clamp(4 * threads * processor.l2_bytes, cache / 8, cache / 2);
  const Index in_memory =
      std::min(std::max<Index>(16 * cache, 512 << 20), static_cast<Index>(usable_memory() / 4));
  return {.threads = threads,
          .peak_flops = best_rate(threads, seconds,
                                  [&](int) { return HWY_DYNAMIC_DISPATCH(compute)(precision); }),
          .cache_bandwidth = bandwidth(threads, seconds, in_cache, 32),
          .memory_bandwidth = bandwidth(threads, seconds, in_memory, 1),
          .cache_bytes = static_cast<double>(cache)};
}

}  // namespace weft::host
#endif
