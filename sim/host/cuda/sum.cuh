// Sums over all the threads of a kernel, in the order that backend/grid.hpp lays down.
//
// Each block leaves its sums in memory and counts itself in. The block that arrives last adds them
// all up, by their numbers and not by their arrival, so no bit depends on how blocks are scheduled.
#pragma once

#include <cuda_runtime.h>

#include "host/backend/grid.hpp"
#include "host/backend/tally.hpp"

namespace weft::host {

/// Every kernel has a thread for each lane of a sum.
inline constexpr int block_threads = sum_width;

/// In the card's memory.
struct Meeting {
  Tally* tally;
  double* by_block;   ///< For each sum, that of every block.
  unsigned* arrived;  ///< Zero between kernels.
};

/// Only the first thread gets the result.
template <std::size_t count>
__device__ Sums<count> sum_over_block(Sums<count> sums) {
  constexpr int warp = 32;
  static_assert(block_threads == 8 * warp);
  __shared__ double lanes[count][block_threads];
  for (std::size_t sum = 0; sum < count; ++sum) lanes[sum][threadIdx.x] = sums[sum];
  __syncthreads();
  if (threadIdx.x >= warp) return sums;
  for (std::size_t sum = 0; sum < count; ++sum) {
    const auto of = [&](int other_warp) { return lanes[sum][other_warp * warp + threadIdx.x]; };
    double value = ((of(0) + of(4)) + (of(2) + of(6))) + ((of(1) + of(5)) + (of(3) + of(7)));
    for (int half = warp / 2; half > 0; half /= 2) value += __shfl_down_sync(~0U, value, half);
    sums[sum] = value;
  }
  return sums;
}

/// Every thread calls this once, last. One of them calls `finish` with the sums.
template <std::size_t count, class Finish>
__device__ void sum_over_kernel(Sums<count> sums, const Meeting& meeting, Finish finish) {
  sums = sum_over_block(sums);
  if (gridDim.x > 1) {
    const auto slot = [&](std::size_t sum, unsigned block) {
      return meeting.by_block + sum * gridDim.x + block;
    };
    bool last = false;
    if (threadIdx.x == 0) {
      for (std::size_t sum = 0; sum < count; ++sum) *slot(sum, blockIdx.x) = sums[sum];
      __threadfence();
      last = atomicInc(meeting.arrived, gridDim.x - 1) == gridDim.x - 1;
    }
    if (__syncthreads_or(last) == 0) return;
    __threadfence();
    sums = {};
#pragma unroll 4
    for (unsigned block = threadIdx.x; block < gridDim.x; block += block_threads) {
      // Past the first-level cache, which knows nothing of other blocks' stores.
      for (std::size_t sum = 0; sum < count; ++sum) sums[sum] += __ldcg(slot(sum, block));
    }
    sums = sum_over_block(sums);
  }
  if (threadIdx.x == 0) finish(sums);
}

}  // namespace weft::host
