// The kernel of `weft collective`: one call of the library, timed.

import collectives;

xp const REDUCE = 0, BROADCAST = 1, ALLREDUCE = 2;
xp param OPERATION;
i32 param N;

sp values[N];

phase "collective" {
  if (OPERATION == REDUCE)    reduce_sum(values, N);
  if (OPERATION == BROADCAST) broadcast(values, N);
  if (OPERATION == ALLREDUCE) allreduce_sum(values, N);
}
