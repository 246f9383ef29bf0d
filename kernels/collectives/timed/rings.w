// A kernel of `weft collective`: one call of rings.w, timed.

import "collectives/rings";

xp const REDUCE_SCATTER = 0, ALL_GATHER = 1, ALLREDUCE = 2;
xp param OPERATION, REDUCTION;
i32 param N;

sp values[N];

phase "collective" {
  if (OPERATION == REDUCE_SCATTER) reduce_scatter(values, N, REDUCTION);
  if (OPERATION == ALL_GATHER)     all_gather(values, N);
  if (OPERATION == ALLREDUCE)      ring_allreduce(values, N, REDUCTION);
}
