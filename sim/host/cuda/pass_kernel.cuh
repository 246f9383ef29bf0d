// Runs any of the passes: a block for each group of cells, and a thread for each lane of its sums.
#pragma once

#include "host/backend/passes.hpp"
#include "host/cuda/sum.cuh"

namespace weft::host {

/// A cell's number, as coordinates. Adding two is far cheaper than dividing for each cell.
struct Coordinates {
  constexpr Coordinates(const Grid& grid, Index number)
      : slab(number / grid.columns / grid.rows),
        row(number / grid.columns - slab * grid.rows),
        column(number % grid.columns) {}

  constexpr void add(const Coordinates& step, const Grid& grid) {
    column += step.column;
    const bool next_row = column >= grid.columns;
    if (next_row) column -= grid.columns;
    row += step.row + next_row;
    const bool next_slab = row >= grid.rows;
    if (next_slab) row -= grid.rows;
    slab += step.slab + next_slab;
  }

  Index slab;
  Index row;
  Index column;
};

/// `step` is `block_threads` cells.
template <class OnePass>
__global__ void __launch_bounds__(block_threads)
    run_pass(OnePass pass, Grid grid, Coordinates step, Meeting meeting) {
  if (meeting.tally->halted) return;
  const Coefficients coefficients = meeting.tally->coefficients;
  constexpr std::size_t count = sums_of<OnePass>;
  Sums<count> sums{};
  Coordinates at{grid, Index{blockIdx.x} * group_cells + threadIdx.x};
  for (int turn = 0; turn < group_cells / block_threads && at.slab < grid.slabs; ++turn) {
    [[maybe_unused]] const auto terms = pass(grid.cell(at.slab, at.row, at.column), coefficients);
    if constexpr (count != 0) {
      for (std::size_t sum = 0; sum < count; ++sum) sums[sum] += terms[sum];
    }
    at.add(step, grid);
  }
  if constexpr (count != 0) {
    sum_over_kernel(sums, meeting, [&](const auto& all) { OnePass::finish(all, *meeting.tally); });
  }
}

}  // namespace weft::host
