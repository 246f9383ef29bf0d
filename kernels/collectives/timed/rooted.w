// A kernel of `weft collective`: one call of reductions.w, timed.

import "collectives/reductions";

xp const REDUCE = 0, BROADCAST = 1, ALLREDUCE = 2, BARRIER = 3;
xp param OPERATION, REDUCTION;
i32 param N;

sp values[N];

phase "collective" {
  if (OPERATION == REDUCE)    reduce(values, N, REDUCTION);
  if (OPERATION == BROADCAST) broadcast(values, N);
  if (OPERATION == ALLREDUCE) allreduce(values, N, REDUCTION);
  if (OPERATION == BARRIER)   values[0] = barrier();
}
