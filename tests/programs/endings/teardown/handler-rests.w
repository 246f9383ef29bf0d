// expect-status: deadlock
// expect-words: cause: PE (1, 0) has color `c` torn down
// expect-words: its router holds 1 wavelet from the left
// expect-words: its handler could write that route at
// expect-words: until a color is torn down
import id_registers, router_registers;
xp socket link;
xp got;

if (column_id[0] == 0) {
  link[] <- control(TEARDOWN);
  link[] <- 1;
} else {
  got = link[];
}

#pragma teardown on
{ if (column_id[0] == 0) route_of[4] = FROM_C | TO_R; }
