// The interface of grid_sums.w, over the library of collectives: all the numbers travel together.

import "collectives/one_value";

inline function sum_over_grid(sp values[], i32 count) { allreduce_sum(values, count); }
