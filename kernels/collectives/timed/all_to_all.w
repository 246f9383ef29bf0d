// A kernel of `weft collective`: one call of all_to_all.w, timed.

import "collectives/all_to_all";

i32 param N;

sp values[all_to_all_room(N)], spare[all_to_all_room(N)];

phase "collective" all_to_all(values, spare, N);
