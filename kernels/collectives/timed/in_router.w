// A kernel of `weft collective`: one call of in_router.w, timed.

import "collectives/in_router";

i32 param N;

sp values[N];

phase "collective" allreduce_in_routers(values, N);
