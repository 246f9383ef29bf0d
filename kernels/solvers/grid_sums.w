// Adds up several numbers over the grid, one after another. With any `--allreduce` but `scalar` and
// `in-router`, vector_sums.w takes the place of this file.

import scalar_allreduce;

inline function sum_over_grid(sp values[], i32 count) {
  i32 k = 0;

  while (k < count) {
    values[k] = allreduce(values[k]);
    k += 1;
  }
}
