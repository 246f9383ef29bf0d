// A kernel of `weft collective`: one call of in_router.w, timed.

import "collectives/in_router";

xp const REDUCE = 0, ALLREDUCE = 1, BARRIER = 2;
xp param OPERATION;
i32 param N;

sp values[N];

phase "collective" {
  if (OPERATION == REDUCE)    reduce_in_routers(values, N);
  if (OPERATION == ALLREDUCE) allreduce_in_routers(values, N);
  if (OPERATION == BARRIER)   values[0] = barrier_in_routers();
}
